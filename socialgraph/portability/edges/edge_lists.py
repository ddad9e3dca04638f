"""Turns the lines of an edge list into follows, in flat memory. docs/importing.md has the forms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from accounts import names
from socialgraph.portability.edges import layout
from socialgraph.portability.edges.banners import read_banner
from socialgraph.portability.edges.headings import Columns
from socialgraph.portability.edges.layout import COLUMNS_HINT, EXTRA_CELL, HEADER_HINT, WHOLE_NUMBER
from socialgraph.portability.edges.loader import NamedEdge
from socialgraph.portability.edges.times import Times
from socialgraph.portability.lines import BadLine, Row, quoted

SAMPLE_LINES = 1_000

_OTHER_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*(?:E[-+][0-9]+)?")
# As data frames, R and SQL write them. `@nan` still names the account.
_MISSING_VALUES = {"NaN", "nan", "inf", "Inf", "Infinity", "NA", "NULL", "None"}


class FirstRow(NamedTuple):
    """How the file was read, so that a person can see it."""

    line: int
    edge: NamedEdge
    ignored_cells: int


class EdgeList:
    """A file's edges. Raises `Refused` at the first line that is none, or if it is ambiguous.

    `header`, `columns` and `undirected` overrule what the file seems to say. Some doubts are only
    known after the last line, so keep nothing before the iteration has ended.
    """

    def __init__(
        self,
        lines: Iterable[str],
        *,
        prefix: str,
        header: bool | None = None,
        columns: Columns | None = None,
        undirected: bool | None = None,
    ) -> None:
        lines = iter(lines)
        sample = list(islice(lines, SAMPLE_LINES))
        self._banner = read_banner(sample)
        self._layout = found = layout.detect(sample, self._banner, header, columns)
        self._prefix, time = prefix, found.columns.time
        timed = () if time is None else layout.split(sample, found.delimiter, strict=False)
        self._times = Times(cells[time:] for _, cells in timed)
        # Without this, "Ann Lee Bo Kim" would read as Ann following Lee.
        is_third_known = found.header or columns or time == 2
        self._checks_extra = found.delimiter.isspace() and not is_third_known
        self._rows = self._below_heading(layout.split(chain(sample, lines), found.delimiter))
        if found.header and header is None:
            self._rows = self._unless_header_is_edge(self._rows)
        if found.may_have_header:
            self._rows = self._unless_edge_is_header(self._rows)
        if undirected is None:
            undirected = bool(self._banner and self._banner.undirected)
            if "type" in map(str.lower, found.header):
                self._rows = self._unless_typed_undirected(self._rows)
        self.undirected = undirected
        self.first: FirstRow | None = None

    def __iter__(self) -> Iterator[NamedEdge]:
        follower, followee, time = self._layout.columns
        name = lru_cache(maxsize=100_000)(self._name)
        for number, cells in self._rows:
            try:
                if self._checks_extra and any(cells[2:3]) and not EXTRA_CELL.match(cells[2]):
                    raise ValueError(
                        f"after two accounts, {quoted(cells[2])} is no weight or time. "
                        + COLUMNS_HINT
                    )
                moment = None if time is None else self._times.read(cells[time:])
                edge = NamedEdge(name(cells[follower]), name(cells[followee]), moment)
            except ValueError as error:
                is_top = not (self.first or self._layout.header or self._banner)
                hint = " Give --header if this line is a header." if is_top else ""
                raise BadLine(number, f"{error}{hint}") from None
            if self.first is None:
                self.first = FirstRow(number, edge, len(cells) - 2 - (time is not None))
            yield edge

    def _below_heading(self, rows: Iterator[Row]) -> Iterator[Row]:
        """The rows that should be edges. A matrix must have as many as it announces."""
        heading_lines, header = self._layout.heading_lines, list(self._layout.header)
        width = max(self._layout.columns.follower, self._layout.columns.followee) + 1
        count = 0
        for number, cells in rows:
            # Two files joined end to end repeat their header.
            if number > heading_lines and cells != header:
                if len(cells) < width:
                    found = quoted(" ".join(cells))
                    raise BadLine(number, f"expected two accounts, and found {found}.")
                count += 1
                yield number, cells
        if self._banner and self._banner.entries not in (None, count):
            cause = f"the matrix should have {self._banner.entries:,} entries, and has {count:,}."
            raise BadLine(heading_lines, cause)

    def _unless_header_is_edge(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A header whose words are accounts further down may be an edge itself."""
        words = self._accounts(self._layout.header)
        for row in rows:
            if shared := words & self._accounts(row[1]):
                cause = f"{quoted(min(shared))} is also an account, on line {row[0]}."
                raise BadLine(self._layout.heading_lines, f"{cause} {HEADER_HINT}")
            yield row

    def _unless_edge_is_header(self, rows: Iterator[Row]) -> Iterator[Row]:
        """A first row is an edge once one of its names is met in another edge."""
        for number, first in islice(rows, 1):
            yield number, first
            words = self._accounts(first)
            for row in rows:
                yield row
                if row[1] != first and words & self._accounts(row[1]):
                    yield from rows
                    return
            found = " and ".join(map(quoted, sorted(words)))
            raise BadLine(number, f"no other edge names {found}. {HEADER_HINT}")

    def _unless_typed_undirected(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Gephi gives each row a type, and an import goes one way or both as a whole."""
        column = [cell.lower() for cell in self._layout.header].index("type")
        for number, cells in rows:
            if column < len(cells) and cells[column].lower() in ("undirected", "mutual"):
                cause = "this edge is undirected. Give --undirected or --directed, for all rows."
                raise BadLine(number, cause)
            yield number, cells

    def _accounts(self, cells: Sequence[str]) -> set[str]:
        return {
            cell.lower().removeprefix("@") for cell in self._layout.columns.accounts(cells) if cell
        }

    def _name(self, cell: str) -> str:
        if not cell:
            raise ValueError("an account's name is missing.")
        if number := WHOLE_NUMBER.fullmatch(cell):
            name = self._prefix + number[1]
        elif _OTHER_NUMBER.fullmatch(cell) or cell in _MISSING_VALUES:
            raise ValueError(f"{quoted(cell)} is neither a whole number nor a name.")
        else:
            name = cell.removeprefix("@")
        if not names.is_valid(name):
            raise ValueError(f"{quoted(name)} cannot be a username. {names.RULE}")
        return name
