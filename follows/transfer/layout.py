"""Works out, from its first lines, how an edge list is laid out."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from accounts import names
from socialgraph.core.errors import Refused

SPACES = " "
DELIMITERS = ("\t", ";", ",", "|", SPACES)
COMMENT_MARKS = ("#", "%")
# How far down a header may stand, and how many rows of numbers mark the words above them as one.
HEADING_ROWS = 10
NUMERIC_ROWS = 5

_SUFFIX = "(node|user|account)?(id|name)?"
_COLUMN_NAMES = [
    re.compile(f"({words}){_SUFFIX}")
    for words in (
        "source|src|from|follower|u|start|sender|(node|user|id|account)[1a]|(numeric)?id1",
        "target|tgt|dst|dest|destination|to|followee|followed|following|follows|v|end|receiver"
        "|(node|user|id|account)[2b]|(numeric)?id2",
    )
]
# Taken for the follower only beside a column that is plainly the followee.
_ACCOUNT_COLUMN = re.compile("(user|account)(id|name)?")
_TIME_COLUMN = re.compile("(unix|date)?(time(stamp)?)|ts|date|since|when|(created|followed)(at|on)")
# Smaller numbers are weights: as a Unix time, nine digits already reach back to 1973.
_TIME_CELL = re.compile(r"\d{9,13}(\.\d+)?$|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|1[.,]\d+E\+?0?9$")

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    delimiter: str
    heading_lines: int = 0
    """How many lines, from the top, hold no edge."""
    follower: int = 0
    followee: int = 1
    time: int | None = None
    has_header: bool = False
    undirected: bool = False


def split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Each line's number and cells, leaving out comments and empty rows."""
    for number, line in enumerate(lines, 1):
        if '"' in line:
            cells = next(csv.reader([line.rstrip()], delimiter=delimiter, skipinitialspace=True))
        elif delimiter == SPACES or (delimiter == "\t" and "\t" not in line):
            cells = line.split()
        else:
            cells = line.split(delimiter)
        cells = [cell.strip() for cell in cells]
        if any(cells) and not cells[0].startswith(COMMENT_MARKS):
            yield number, cells


def detect(sample: Sequence[str]) -> Layout:
    """Raises `Refused` for a graph that is not one of follows."""
    kind = re.match(r'"?%\s*(a?sym|bip)\b', sample[0] if sample else "")
    if kind and kind[1] == "bip":
        raise Refused("Line 1: this is a bipartite graph, whose nodes are not all accounts.")
    layout = _with_header(sample) or _without_header(sample)
    return replace(layout, undirected=bool(kind and kind[1] == "sym"))


def _with_header(sample: Sequence[str]) -> Layout | None:
    for delimiter in reversed(DELIMITERS):
        for number, cells in list(split(sample, delimiter))[:HEADING_ROWS]:
            words = [re.sub("[^a-z0-9]", "", cell.lower()) for cell in cells]
            if delimiter == SPACES and any(mark in "".join(cells) for mark in ",;|"):
                continue
            follower, followee = (_find(name, words) for name in _COLUMN_NAMES)
            if follower is None:
                follower = _find(_ACCOUNT_COLUMN, words)
            if follower is not None and followee is not None:
                time = _find(_TIME_COLUMN, words)
                return Layout(delimiter, number, follower, followee, time, has_header=True)
            if _is_edge(cells):
                break
    return None


def _without_header(sample: Sequence[str]) -> Layout:
    readings = {delimiter: list(split(sample, delimiter)) for delimiter in DELIMITERS}
    delimiter = max(readings, key=lambda d: sum(_is_edge(cells) for _, cells in readings[d]))
    rows = readings[delimiter]
    heading = _heading(rows)
    times = (
        column
        for _, cells in rows[len(heading) :]
        for column in (3, 2)
        if column < len(cells) and _TIME_CELL.match(cells[column])
    )
    return Layout(delimiter, heading[-1][0] if heading else 0, time=next(times, None))


def _heading(rows: list[Row]) -> list[Row]:
    """The title, or the header in unknown words, that stands above the edges."""
    words = list(takewhile(lambda row: not any(map(str.isdecimal, row[1][:2])), rows))
    numbers = rows[len(words) :]
    if (
        len(words) <= HEADING_ROWS
        and len(numbers) >= NUMERIC_ROWS
        and all(cell.isdecimal() for _, cells in numbers[:NUMERIC_ROWS] for cell in cells[:2])
    ):
        return words
    titles = takewhile(lambda row: " " in row[1][0] and not any(row[1][1:]), rows[:-1])
    return list(titles)[:HEADING_ROWS]


def _is_edge(cells: list[str]) -> bool:
    return len(cells) >= 2 and all(names.is_valid(cell.removeprefix("@")) for cell in cells[:2])


def _find(name: re.Pattern[str], words: list[str]) -> int | None:
    return next((column for column, word in enumerate(words) if name.fullmatch(word)), None)
