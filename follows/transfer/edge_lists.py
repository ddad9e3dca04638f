"""Turns the lines of an edge list into follows, in flat memory. docs/importing.md has the forms."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from accounts import names
from follows.transfer.layout import HEADER_HINT, detect
from follows.transfer.lines import SPACES, BadLine, split
from follows.transfer.loader import NamedEdge

SAMPLE_LINES = 1_000
MILLISECONDS_FROM = 10**11

# A spreadsheet or a data frame may write node 42 as 42.0.
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:\.0{1,2})?")
_OTHER_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*(?:E[-+][0-9]+)?")
# As data frames, R and SQL write them. `@nan` still names the account.
_MISSING_VALUES = {"NaN", "nan", "inf", "Inf", "Infinity", "NA", "NULL", "None"}
_UNIX_TIME = re.compile(r"([0-9]{5,13}(?:\.[0-9]+)?|0)(?: |$)")
_TIME_OF_DAY = re.compile(r"[0-9]{1,2}:[0-9]{2}")
_YEAR_FIRST = re.compile(r"^([0-9]{4})/([0-9]{2})/")
# A weight, a time, networkx's attributes or a comment.
_EXTRA_CELL = re.compile(r"[-+.0-9{#%]")


class FirstRow(NamedTuple):
    """How the file was read, so that a person can see if it was misread."""

    line: int
    edge: NamedEdge
    ignored_cells: int


class EdgeList:
    """Iterating raises `Refused` at the first line that is not an edge."""

    def __init__(self, lines: Iterable[str], *, prefix: str) -> None:
        lines = iter(lines)
        sample = list(islice(lines, SAMPLE_LINES))
        self.layout = detect(sample)
        self._lines = chain(sample, lines)
        self._prefix = prefix
        self.first: FirstRow | None = None

    def __iter__(self) -> Iterator[NamedEdge]:
        layout = self.layout
        name = lru_cache(maxsize=100_000)(self._name)
        header = list(layout.header)
        width = max(layout.follower, layout.followee) + 1
        # Without this, "Ann Lee Bo Kim" would read as Ann following Lee.
        check_extra = layout.delimiter in (SPACES, "\t") and not layout.header
        for number, cells in split(self._lines, layout.delimiter):
            # Two files joined end to end repeat their header.
            if number <= layout.heading_lines or cells == header:
                continue
            try:
                if len(cells) < width:
                    raise ValueError(f"expected two accounts, and found {_quote(' '.join(cells))}.")
                if check_extra and len(cells) > 2 and cells[2] and not _EXTRA_CELL.match(cells[2]):
                    raise ValueError(
                        f"after two accounts, {_quote(cells[2])} is no weight or time."
                    )
                time = "" if layout.time is None else _time_text(cells[layout.time :])
                edge = NamedEdge(
                    name(cells[layout.follower]), name(cells[layout.followee]), _time(time)
                )
            except ValueError as error:
                hint = f" {HEADER_HINT}" if not self.first and not header else ""
                raise BadLine(number, f"{error}{hint}") from None
            if self.first is None:
                self.first = FirstRow(number, edge, len(cells) - 2 - (layout.time is not None))
            yield edge

    def _name(self, cell: str) -> str:
        if not cell:
            raise ValueError("an account's name is missing.")
        if number := _WHOLE_NUMBER.fullmatch(cell):
            name = self._prefix + number[1]
        elif _OTHER_NUMBER.fullmatch(cell) or cell in _MISSING_VALUES:
            raise ValueError(f"{_quote(cell)} is neither a whole number nor a name.")
        else:
            name = cell.removeprefix("@")
        if not names.is_valid(name):
            raise ValueError(f"{_quote(name)} cannot be a username. {names.RULE}")
        return name


def _time_text(cells: list[str]) -> str:
    """Where spaces divide the cells, a date and its time of day are two."""
    return " ".join(cells[: 2 if len(cells) > 1 and _TIME_OF_DAY.match(cells[1]) else 1])


def _time(cell: str) -> datetime | None:
    if not cell:
        return None
    try:
        if (unix := _UNIX_TIME.match(cell)) and len(unix[1]) != len("YYYYMMDD"):
            seconds = float(unix[1]) / (1000 if float(unix[1]) >= MILLISECONDS_FROM else 1)
            return datetime.fromtimestamp(seconds, UTC)
        moment = datetime.fromisoformat(_YEAR_FIRST.sub(r"\1-\2-", cell).removesuffix(" UTC"))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(
            f"cannot read {_quote(cell)} as a time. Write Unix seconds, or 2024-01-31 09:30:00."
        ) from None


def _quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "…")
