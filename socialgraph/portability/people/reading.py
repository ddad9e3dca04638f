"""Reads a file of people: bare names, or the CSV of Mastodon, Misskey or Pleroma.

It runs in a request, and 20 MB can be ten million cells. So rows are read one at a time, only the
cells that matter are kept, and reading stops at the first limit that is passed.
"""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import IO, Any, NamedTuple, TypeVar, cast

from django.utils.translation import gettext as _

from core.errors import Refused
from core.text.lengths import MaxCharacters
from follows.models import MAX_TITLE_LENGTH
from socialgraph.portability import columns
from socialgraph.portability.lines import Row, TooLarge, read_lines, read_rows, read_text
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
# `gzip` reads some 2,600 times to go through the largest file, and once for each byte of padding.
MAX_GZIP_READS = 20_000
DELIMITERS = ",;\t"
HEADING_ROWS = 10
SAMPLE_LINES = SAMPLE_CELLS = 50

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


class _Upload(io.BufferedReader):
    """Counts reads, since `gzip` would spend seconds on padding or on parts that hold nothing."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > MAX_GZIP_READS:
            raise Refused(_("This gzip file is damaged or has several parts. Unpack it first."))
        return super().read(size)


def parse_address(cell: str) -> Address | None:
    found = _ADDRESS.fullmatch(cell.lower()) if len(cell) <= MAX_ADDRESS_LENGTH else None
    return found and Address(found["name"] or found["user"], found["host"] or found["site"] or "")


def read_people(file: IO[bytes]) -> People:
    """The people in a file, which is then closed. Raises `Refused`, naming the cause."""
    with _Upload(cast(io.RawIOBase, file)) as upload:
        if upload.seek(0, io.SEEK_END) > MAX_BYTES:
            raise TooLarge(MAX_BYTES)
        upload.seek(0)
        _refuse_other_exports(next(read_text(upload), "")[:2_000])
        top = [cells for _line, cells in islice(_rows(upload), HEADING_ROWS)]
        if (header := _find_header(top)) is not None:
            headings = [cell.lower() for cell in top[header]]
            people = _under_header(headings, _limited(islice(_rows(upload), header + 1, None)))
        else:
            kind = _kind_of(_filled(_rows(upload)))
            people = _without_header(kind, _filled(_rows(upload)))
    if not any(parse_address(person.written) for person in people.rows):
        raise Refused(_("This names nobody. Give one username or address on each line."))
    return people


def _rows(upload: _Upload) -> Iterator[Row]:
    """The rows from the top, split by the delimiter that makes most sense of the first ones."""
    upload.seek(0)
    lines = _limited(read_lines(upload, MAX_BYTES), MAX_LINES)
    sample = list(islice(lines, SAMPLE_LINES))
    delimiter = max(DELIMITERS, key=lambda each: _sense(read_rows(sample, each, strict=False)))
    return read_rows(chain(sample, lines), delimiter)


def _sense(rows: Iterable[Row]) -> tuple[bool, int]:
    """Whether there is a header of several columns, and how many rows name someone."""
    table = [list(islice(filter(None, cells), SAMPLE_CELLS)) for _line, cells in rows]
    has_header = any(len(cells) > 1 and _is_header(cells) for cells in table[:HEADING_ROWS])
    return has_header, sum(any(map(parse_address, cells)) for cells in table)


def _limited(items: Iterable[T], limit: int = MAX_ROWS) -> Iterator[T]:
    for count, item in enumerate(items, 1):
        if count > limit:
            raise Refused(_("A file can have %(limit)s rows at most."), limit=f"{MAX_ROWS:,}")
        yield item


def _refuse_other_exports(start: str) -> None:
    if "window.YTD." in start:
        raise Refused(
            _(
                "This is an export from X. It holds X's own numbers and no names, "
                "so nobody can be matched."
            )
        )
    if re.search(r'"(string_list_data|relationships_follow\w+)"|instagram\.com/.*</a>', start):
        raise Refused(
            _(
                "This is an export from Instagram. Its names belong to Instagram, and the same "
                "name here may be someone else, so they cannot be matched."
            )
        )
    if start.startswith('{"profile"'):
        raise Refused(_("This is a whole account. Give it under “Import an archive”."))
    if start.startswith("#domain"):
        raise Refused(_("This is a list of blocked sites. This site talks to no other."))
    if re.match(r'\s*(\[\s*[{"]|\{\s*"|<(?i:!doctype|html|\?xml))', start):
        raise Refused(_("This is JSON or HTML. Give a CSV file, or one name on each line."))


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
        row = {name: cells[at] for name, at in places.items() if at < len(cells)}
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
        filled = list(filter(None, cells))
        if (count := count + len(filled)) > MAX_CELLS:
            message = _(
                "A file with no header can have %(limit)s filled cells at most. "
                "Write “%(heading)s” above the column of addresses."
            )
            raise Refused(message, limit=f"{MAX_CELLS:,}", heading=columns.ADDRESS)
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
    named = [cell for cell in cells if not _is_misskeys(cell)]
    if any(columns.is_flag(cell) for cell in named[1:]):
        return [Person(number, named[0], has_bad_option=True)]
    # Beside a full address, a bare word is more likely a note than somebody's name.
    has_full = any(map(_is_full, named))
    return [Person(number, cell, has_bad_option=has_full and not _is_full(cell)) for cell in named]


def _is_misskeys(cell: str) -> bool:
    return cell.lower().startswith("withreplies=")


def _is_full(cell: str) -> bool:
    return bool((address := parse_address(cell)) and address.host)
