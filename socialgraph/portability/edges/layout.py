"""Works out, from its first lines, how an edge list is laid out, and refuses to guess."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from accounts import names
from socialgraph.portability.edges.banners import Banner
from socialgraph.portability.edges.headings import Columns, Header
from socialgraph.portability.edges.times import begins_with_time
from socialgraph.portability.lines import BadLine, Row, read_rows

SPACES, TABS = " ", "\t"
DELIMITERS = (TABS, ";", ",", "|", SPACES)
# How far down a header may stand, and how many rows of numbers mark the words above them as one.
HEADING_ROWS = 10
NUMERIC_ROWS = 5
# From this many rows, a first column that counts up by one may be no account.
NUMBERED_ROWS = 10
HEADER_HINT = "Give --header if this line is a header, or --no-header if it is an edge."
COLUMNS_HINT = "Give --columns FOLLOWER,FOLLOWEE[,TIME] by their numbers, as in --columns 1,2."

# A spreadsheet or a data frame may write node 42 as 42.0.
WHOLE_NUMBER = re.compile(r"([0-9]+)(?:\.0{1,2})?")
# A weight, a time, networkx's attributes or a comment.
EXTRA_CELL = re.compile(r"[-+.0-9{#%]")
# Networkx's attributes or a comment, after the cells. Quotes in there are not CSV's.
_REMARK = re.compile(r'^([^"]* [{#%]).*')


@dataclass(frozen=True)
class Layout:
    delimiter: str
    columns: Columns
    heading_lines: int = 0
    """How many lines, from the top, hold no edge."""
    header: tuple[str, ...] = ()
    may_have_header: bool = False
    """Whether the first edge could as well be a header in unknown words."""


def detect(
    sample: Sequence[str], banner: Banner | None, header: bool | None, columns: Columns | None
) -> Layout:
    """The layout. `header` and `columns` are the operator's word, if given. Raises `Refused`."""
    if banner and banner.size_line:
        return Layout(SPACES, columns or Columns(), banner.size_line)
    delimiter = _delimiter(sample, columns or Columns())
    rows = _rows(sample, delimiter)
    titles, is_header = _heading(rows, header, columns or Columns())
    heading, edges = rows[: titles + is_header], rows[titles + is_header :]
    last_line = heading[-1][0] if heading else 0
    if is_header:
        cells = heading[-1][1]
        if not (columns := columns or Header(cells).columns()):
            raise BadLine(last_line, f"which columns are to be read? {COLUMNS_HINT}")
        return Layout(delimiter, columns, last_line, tuple(cells))
    is_open = header is None and not banner and _could_be_header(edges, columns or Columns())
    columns = columns or _columns_by_content(edges)
    return Layout(delimiter, columns, last_line, may_have_header=is_open)


def split(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    """An edge list's rows. Any run of white space may stand for one space, or for a missing tab."""
    if delimiter == SPACES:
        lines = (SPACES.join(line.split()) for line in lines)
        lines = (_REMARK.sub(r"\1", line) if '"' in line else line for line in lines)
    elif delimiter == TABS:
        lines = (line if TABS in line or '"' in line else TABS.join(line.split()) for line in lines)
    return read_rows(lines, delimiter, comments=True, strict=strict)


def _delimiter(sample: Sequence[str], columns: Columns) -> str:
    """The one under which most rows name two accounts."""
    last_line = "".join(sample[-1:])  # Breaks a tie, as between a title and one row.

    def sense(delimiter: str) -> tuple[int, bool]:
        rows = [cells for _, cells in _rows(sample, delimiter)]
        headers = (each for each in map(Header, rows[:HEADING_ROWS]) if each.is_known)
        named = next((each.columns() for each in headers), None)
        pairs = map((named or columns).accounts, rows)
        return sum(all(map(_is_name, pair)) for pair in pairs) + bool(named), delimiter in last_line

    return max((each for each in DELIMITERS if each != SPACES or TABS not in last_line), key=sense)


def _rows(sample: Sequence[str], delimiter: str) -> list[Row]:
    rows = list(split(sample, delimiter, strict=False))
    if delimiter == TABS and TABS in "".join(sample):
        return [(n, [" ".join(cells)] if _stands_apart(sample, n) else cells) for n, cells in rows]
    return rows


def _stands_apart(sample: Sequence[str], number: int) -> bool:
    """In a file of tabs, a line with none and then an empty one is a title, not two names."""
    return TABS not in sample[number - 1] and not "".join(sample[number : number + 1]).strip()


def _heading(rows: list[Row], header: bool | None, columns: Columns) -> tuple[int, bool]:
    """How many rows are titles, and whether the next one is a header."""
    table = [cells for _, cells in rows[: HEADING_ROWS + NUMERIC_ROWS + 1]]
    titles = len(list(takewhile(_is_title, table[:-1][:HEADING_ROWS])))
    if header is False or not table:
        return titles, False
    for place, cells in enumerate(table[:HEADING_ROWS]):
        if Header(cells).is_known:
            return place, True
        # Told of a header, look past a title of two words too.
        if all(map(_is_name, columns.accounts(cells))) and not (header and place == titles):
            break
    first, *below = [columns.accounts(cells) for cells in table[titles:][: NUMERIC_ROWS + 1]]
    is_words = all(first) and not any(map(_is_number, first))
    above_numbers = bool(below) and all(_is_number(cell) for pair in below for cell in pair)
    return titles, header or (is_words and above_numbers)


def _could_be_header(rows: list[Row], columns: Columns) -> bool:
    """Not if it is the only row, or holds an `@name`, a weight or a time."""
    if len(rows) < 2:
        return False
    first, second = (columns.accounts(cells) for _, cells in rows[:2])
    others = [cell for n, cell in enumerate(rows[0][1]) if n not in columns[:2]]
    if any(map(_is_number, first)):  # A data frame numbers its columns, and a title has a year.
        return not any(map(_is_number, second))
    return not (any(cell.startswith("@") for cell in first) or any(map(EXTRA_CELL.match, others)))


def _columns_by_content(rows: list[Row]) -> Columns:
    """The first two, and a third or fourth that holds times."""
    times = (column for _, cells in rows for column in (3, 2) if begins_with_time(cells[column:]))
    columns = Columns(time=next(times, None))
    if columns.time != 2 and (line := _line_with_a_third_account(rows, columns.time)):
        cause = "the third cell may be an account too, and a row must be one pair."
        raise BadLine(line, f"{cause} {COLUMNS_HINT}")
    return columns


def _line_with_a_third_account(rows: list[Row], time: int | None) -> int | None:
    """As in an adjacency list, or where the first column numbers the rows."""
    firsts = [cells[0] for _, cells in rows]
    is_numbered = firsts in ([str(n + start) for n in range(len(rows))] for start in (0, 1))
    is_long = len(rows) >= NUMBERED_ROWS
    is_ragged = time is None and len({sum(map(bool, cells)) for _, cells in rows}) > 1
    accounts = {cell for _, cells in rows for cell in cells[:2]}

    def may_be_account(third: str, second: str) -> bool:
        if _is_number(third):  # Beside names, or in every row, a number is a weight.
            return _is_number(second) and (is_ragged or (is_numbered and is_long))
        is_word = _is_name(third) and not EXTRA_CELL.match(third)
        return is_word and (is_ragged or is_numbered or third in accounts)

    wide = ((line, cells) for line, cells in rows if len(cells) > 2)
    return next((line for line, cells in wide if may_be_account(cells[2], cells[1])), None)


def _is_title(cells: list[str]) -> bool:
    return " " in cells[0] and not any(cells[1:])


def _is_name(cell: str) -> bool:
    return names.is_valid(cell.removeprefix("@"))


def _is_number(cell: str) -> bool:
    return bool(WHOLE_NUMBER.fullmatch(cell))
