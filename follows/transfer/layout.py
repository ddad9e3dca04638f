"""Works out, from its first lines, how an edge list is laid out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from accounts import names
from follows.transfer.lines import SPACES, BadLine, Row, split

DELIMITERS = ("\t", ";", ",", "|", SPACES)
# How far down a header may stand, and how many rows of numbers mark the words above them as one.
HEADING_ROWS = 10
NUMERIC_ROWS = 5
HEADER_HINT = "A header should call the accounts source and target."

_ID = "(node|user|account)?(id|name)?"
_FOLLOWER = re.compile(
    f"(source|src|from|follower|who|u|start|sender|(node|user|id|account)[1a]){_ID}"
)
_FOLLOWEE = re.compile(
    "(target|tgt|dst|dest|destination|to|followee|followed|following|follows|friend|whom|v|end|receiver"
    f"|(node|user|id|account)[2b]){_ID}"
)
# Whichever side the other column is not.
_EITHER = re.compile("(user|account)(id|name)?|name")
_ROW_NUMBER = re.compile("|id|index|n|no|row", re.IGNORECASE)
_TIME = re.compile(r".*(date|time|timestamp)(utc)?|ts|since|when|(created|followed)(at|on)?")
# Smaller numbers are weights: as a Unix time, nine digits already reach back to 1973.
_TIME_CELL = re.compile(r"\d{9,13}(\.\d+)?$|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|1[.,]\d+E\+?0?9$")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    heading_lines: int = 0
    """How many lines, from the top, hold no edge."""
    follower: int = 0
    followee: int = 1
    time: int | None = None
    header: tuple[str, ...] = ()
    undirected: bool = False


def detect(sample: Sequence[str]) -> Layout:
    """Raises `Refused` for a graph that is not one of follows."""
    kind = re.match(r'"?%\s*(a?sym|bip)\b', sample[0] if sample else "")
    if kind and kind[1] == "bip":
        raise BadLine(1, "this is a bipartite graph, whose nodes are not all accounts.")
    last_line = "".join(sample[-1:])  # Breaks a tie, as between a title and one row.
    readings = [
        _reading(sample, delimiter)
        for delimiter in DELIMITERS
        if delimiter != SPACES or "\t" not in last_line
    ]
    layout, _ = max(readings, key=lambda each: (each[1], each[0].delimiter in last_line))
    return replace(layout, undirected=bool(kind and kind[1] == "sym"))


def _reading(sample: Sequence[str], delimiter: str) -> tuple[Layout, int]:
    """The layout if this is the delimiter, and how many rows would then make sense."""
    rows: list[Row] = []
    with suppress(BadLine):  # The reading proper reports it, if it is one.
        rows.extend(split(sample, delimiter))
    if delimiter == "\t" and "\t" in "".join(sample):
        rows = [(n, [" ".join(cells)] if _stands_apart(sample, n) else cells) for n, cells in rows]
    layout = _with_header(rows, delimiter) or _without_header(rows, delimiter)
    edges = [_is_edge(cells, layout) for number, cells in rows if number > layout.heading_lines]
    return layout, sum(edges) + bool(layout.header)


def _stands_apart(sample: Sequence[str], number: int) -> bool:
    """In a file of tabs, a line with none and then an empty one is a title, not two names."""
    return "\t" not in sample[number - 1] and not "".join(sample[number : number + 1]).strip()


def _with_header(rows: list[Row], delimiter: str) -> Layout | None:
    for number, cells in rows[:HEADING_ROWS]:
        words = [re.sub("[^a-z0-9]", "", cell.lower()) for cell in cells]
        follower, followee, either = (
            _find(name, words) for name in (_FOLLOWER, _FOLLOWEE, _EITHER)
        )
        follower, followee = (either if side is None else side for side in (follower, followee))
        if follower is not None and followee is not None and follower != followee:
            return Layout(
                delimiter, number, follower, followee, _find(_TIME, words), header=tuple(cells)
            )
        if _is_edge(cells, Layout(delimiter)):
            break
    return None


def _without_header(rows: list[Row], delimiter: str) -> Layout:
    heading = _heading(rows)
    if heading and _ROW_NUMBER.fullmatch(heading[-1][1][0]) and len(heading[-1][1]) > 2:
        raise BadLine(heading[-1][0], f"which two columns are the accounts? {HEADER_HINT}")
    times = (
        column
        for _, cells in rows[len(heading) :]
        for column in (3, 2)
        if column < len(cells) and _TIME_CELL.match(cells[column])
    )
    return Layout(delimiter, heading[-1][0] if heading else 0, time=next(times, None))


def _heading(rows: list[Row]) -> list[Row]:
    """The titles above the edges, and a header in unknown words if numbers follow it."""
    titles = list(takewhile(lambda row: _is_title(row[1]), rows[:-1][:HEADING_ROWS]))
    first, *below = [cells[:2] for _, cells in rows[len(titles) :][: NUMERIC_ROWS + 1]] or [[]]
    is_header = (
        len(first) == 2
        and not any(map(str.isdecimal, first))
        and bool(below)
        and all(cell.isdecimal() for cells in below for cell in cells)
    )
    return rows[: len(titles) + is_header]


def _is_title(cells: list[str]) -> bool:
    return cells[0] == "sep=" or (" " in cells[0] and not any(cells[1:]))


def _is_edge(cells: list[str], layout: Layout) -> bool:
    columns = (layout.follower, layout.followee)
    return all(c < len(cells) and names.is_valid(cells[c].removeprefix("@")) for c in columns)


def _find(name: re.Pattern[str], words: list[str]) -> int | None:
    return next((column for column, word in enumerate(words) if name.fullmatch(word)), None)
