"""Reads a file of people: bare names, or the CSV of Mastodon, Misskey or Pleroma.

It runs in a request, and 20 MB can be ten million cells. So rows are read one at a time, only the
cells that matter are kept, and reading stops at the first limit that is passed.
"""

import csv
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice, takewhile
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from core.errors import Refused
from core.text.lengths import MaxCharacters
from follows.models import MAX_TITLE_LENGTH
from socialgraph.portability import columns
from socialgraph.portability.lines import GZIP, MAX_LINE_LENGTH, BadLine, Row, text_lines, too_long
from socialgraph.portability.models import Import

T = TypeVar("T")

LONGEST_TITLE = MaxCharacters(MAX_TITLE_LENGTH)
MAX_ROWS = 20_000
MAX_BYTES = 20 * 1024 * 1024
# Blank lines count here, so that a file of nothing else is refused quickly too.
MAX_LINES = 5 * MAX_ROWS
# Filled cells, where no header says which columns to read.
MAX_CELLS = 5 * MAX_ROWS
MAX_ADDRESS_LENGTH = 120
# Each may unpack to a thousand times as much.
PIECE_BYTES = 2_048
DELIMITERS = ",;\t"
HEADING_ROWS = 10
SAMPLE_ROWS = SAMPLE_CELLS = 50

_ADDRESS = re.compile(
    r"(?:acct:)?@?(?P<name>[\w.-]+)(?:@(?P<host>[^\s@/,;]+))?"
    r"|https?://(?P<site>[^\s/]+)/(?:@|users/)(?P<user>[\w.-]+)/?"
)
_ADDRESS_HEADINGS = {columns.ADDRESS.lower(), "acct", "address", "handle", "username"}


class Address(NamedTuple):
    name: str
    host: str


@dataclass
class Person:
    line: int
    written: str
    title: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    has_bad_option: bool = False

    def __post_init__(self) -> None:
        # What is too long stays so, and takes no more room than that.
        self.written = self.written[: MAX_ADDRESS_LENGTH + 1]
        self.title = columns.restored(self.title)[: LONGEST_TITLE.limit_value + 1]


class People(NamedTuple):
    kind: str
    """Blank if the file does not say: follows, blocks and mutes can all be one bare column."""
    rows: list[Person]


def parse_address(cell: str) -> Address | None:
    found = _ADDRESS.fullmatch(cell.lower()) if len(cell) <= MAX_ADDRESS_LENGTH else None
    return found and Address(found["name"] or found["user"], found["host"] or found["site"] or "")


def read_people(file: IO[bytes]) -> People:
    """Raises `Refused`, naming the cause."""
    with NamedTemporaryFile() as plain:
        for piece in _unpacked(file):
            plain.write(piece)
            if plain.tell() > MAX_BYTES:  # A gzip may unpack to any size.
                raise _too_large()
        plain.seek(0)
        _refuse_other_exports(plain.read(2_000).replace(b"\0", b""))
        people = _read(Path(plain.name))
    if not any(parse_address(person.written) for person in people.rows):
        raise Refused(_("This names nobody. Give one username or address on each line."))
    return people


def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise _too_large()
    file.seek(0)
    is_gzip = file.read(len(GZIP)) == GZIP
    file.seek(0)
    pieces = iter(lambda: file.read(PIECE_BYTES), b"")
    return _gunzipped(pieces) if is_gzip else pieces


def _gunzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Not by `gzip`, which spends seconds on padding or on parts that unpack to nothing."""
    unpacker = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    with suppress(zlib.error):
        yield from map(
            unpacker.decompress, takewhile(lambda _piece: not unpacker.unused_data, pieces)
        )
    if not unpacker.eof or unpacker.unused_data:
        raise Refused(_("This gzip file is damaged or has several parts. Unpack it first."))


def _read(path: Path) -> People:
    if _roughly_count_rows(_lines(path)) > MAX_ROWS + HEADING_ROWS:
        raise _too_many_rows()
    sample = list(islice(_lines(path), SAMPLE_ROWS))
    delimiter = max(DELIMITERS, key=lambda each: _sense_if_split_by(each, sample))

    def rows() -> Iterator[Row]:
        return _rows(_lines(path), delimiter)

    top = [list(map(str.strip, cells)) for _line, cells in islice(rows(), HEADING_ROWS)]
    if (header := _find_header(top)) is not None:
        headings = [cell.lower() for cell in top[header]]
        return _under_header(headings, _limited(islice(rows(), header + 1, None)))
    return _without_header(_kind_of(_filled(rows())), _filled(rows()))


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        for number, line in enumerate(text_lines(file), 1):
            if number > MAX_LINES:
                raise _too_many_rows()
            if "\0" in line:
                raise BadLine(number, _("this is not a text file."))
            yield line


def _roughly_count_rows(lines: Iterable[str]) -> int:
    """Without splitting them into cells, which is most of the work."""
    rows = quotes = 0
    for line in lines:
        rows += quotes % 2 == 0 and bool(line.lstrip(f'{DELIMITERS} "\n'))
        quotes += line.count('"')
    return rows


def _limited(items: Iterable[T]) -> Iterator[T]:
    for count, item in enumerate(items, 1):
        if count > MAX_ROWS:
            raise _too_many_rows()
        yield item


def _too_large() -> Refused:
    return Refused(_("A file can have %(limit)d MB at most.") % {"limit": MAX_BYTES >> 20})


def _too_many_rows() -> Refused:
    return Refused(_("A file can have %(limit)s rows at most.") % {"limit": f"{MAX_ROWS:,}"})


def _refuse_other_exports(start: bytes) -> None:
    if b"window.YTD." in start:
        raise Refused(
            _(
                "This is an export from X. It holds X's own numbers and no names, "
                "so nobody can be matched."
            )
        )
    if re.search(rb'"(string_list_data|relationships_follow\w+)"|instagram\.com/.*</a>', start):
        raise Refused(
            _(
                "This is an export from Instagram. Its names belong to Instagram, and the same "
                "name here may be someone else, so they cannot be matched."
            )
        )
    if start.startswith(b"#domain"):
        raise Refused(_("This is a list of blocked sites. This site talks to no other."))
    if re.match(rb'[\s\xbb\xbf\xef\xfe\xff]*(\[\s*[{"]|\{\s*"|<(?i:!doctype|html|\?xml))', start):
        raise Refused(_("This is JSON or HTML. Give a CSV file, or one name on each line."))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not blank. Their cells are not yet stripped."""
    number, length = 1, 0

    def measured() -> Iterator[str]:
        """With line ends in quotes, one row could be the whole file."""
        nonlocal length
        for line in lines:
            if (length := length + len(line)) > MAX_LINE_LENGTH + len("\n"):
                raise too_long(number)
            yield line

    reader = csv.reader(measured(), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            if any(map(str.strip, filter(None, cells))) and not cells[0].startswith("sep="):
                yield number, cells
            number, length = reader.line_num + 1, 0
    except csv.Error:
        raise BadLine(number, _("a quote is out of place, or is never closed.")) from None


def _sense_if_split_by(delimiter: str, lines: Sequence[str]) -> tuple[bool, int]:
    """Whether there would be a header of several columns, and how many rows would name someone."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [
            [cell.strip() for cell in islice(filter(None, row), SAMPLE_CELLS)] for row in reader
        ]
    except csv.Error:
        return False, 0
    has_header = any(len(cells) > 1 and _is_header(cells) for cells in rows[:HEADING_ROWS])
    return has_header, sum(any(map(parse_address, cells)) for cells in rows)


def _find_header(rows: list[list[str]]) -> int | None:
    """Below a name, a lone word such as `handle` is a name too."""
    for number, cells in enumerate(rows):
        is_one_name = [bool(parse_address(cell)) for cell in cells if cell] == [True]
        if _is_header(cells) and not (
            is_one_name and any(map(parse_address, chain(*rows[:number])))
        ):
            return number
    return None


def _is_header(cells: list[str]) -> bool:
    """A list may have a heading's name as its title."""
    return not (_ADDRESS_HEADINGS.isdisjoint(map(str.lower, cells)) or any(map(_is_full, cells)))


def _under_header(header: list[str], rows: Iterable[Row]) -> People:
    address = next(name for name in header if name in _ADDRESS_HEADINGS)
    options = [columns.OPTIONS[name] for name in dict.fromkeys(header) if name in columns.OPTIONS]
    wanted = {address, columns.TITLE.lower(), *columns.OPTIONS}
    places = {name: column for column, name in enumerate(header) if name in wanted}
    kind = options[0].kind if options else ""
    if columns.TITLE.lower() in header:
        kind = Import.Kind.LISTS
    people = []
    for number, cells in rows:
        row = {name: cells[at].strip() for name, at in places.items() if at < len(cells)}
        person = Person(number, row.get(address, ""), row.get(columns.TITLE.lower(), ""))
        for option in options:
            if option.kind == kind and (cell := row.get(option.heading.lower())):
                try:
                    person.options[option.name] = option.read(cell)
                except ValueError:
                    person.has_bad_option = True
        people.append(person)
    return People(kind, people)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    """Each row's cells that hold something."""
    count = 0
    for number, cells in _limited(rows):
        filled = list(filter(None, map(str.strip, filter(None, cells))))
        if (count := count + len(filled)) > MAX_CELLS:
            message = _(
                "A file with no header can have %(limit)s filled cells at most. "
                "Write “%(heading)s” above the column of addresses."
            )
            raise Refused(message % {"limit": f"{MAX_CELLS:,}", "heading": columns.ADDRESS})
        yield number, filled


def _kind_of(rows: Iterable[Row]) -> str:
    """Lists have a title before each address, and Misskey's follows an option after it."""
    count, titled, is_misskey = 0, 0, False
    for _number, cells in rows:
        count += 1
        titled += len(cells) > 1 and _is_full(cells[1]) and not _is_full(cells[0])
        is_misskey = is_misskey or any(map(_is_misskeys, cells))
    if 2 * titled >= count > 0:
        return Import.Kind.LISTS
    return Import.Kind.FOLLOWS if is_misskey else ""


def _without_header(kind: str, rows: Iterable[Row]) -> People:
    if kind == Import.Kind.LISTS:
        return People(kind, [Person(line, "".join(cells[1:2]), cells[0]) for line, cells in rows])
    return People(kind, list(_limited(person for row in rows for person in _people_on(*row))))


def _people_on(number: int, cells: list[str]) -> list[Person]:
    """Several names may share a line. Flags cannot, with no header to say what they mean."""
    named = [cell for cell in cells if cell and not _is_misskeys(cell)]
    if any(columns.is_flag(cell) for cell in named[1:]):
        return [Person(number, named[0], has_bad_option=True)]
    # Beside a full address, a bare word is more likely a note than somebody's name.
    has_full = any(map(_is_full, named))
    return [Person(number, cell, has_bad_option=has_full and not _is_full(cell)) for cell in named]


def _is_misskeys(cell: str) -> bool:
    return cell.lower().startswith("withreplies=")


def _is_full(cell: str) -> bool:
    return bool((address := parse_address(cell)) and address.host)
