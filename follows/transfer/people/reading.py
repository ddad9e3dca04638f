"""Reads a file of people: bare names, or the CSV of Mastodon, Misskey or Pleroma."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from follows.models import Import
from follows.transfer.lines import BadLine, Row, read_lines
from follows.transfer.people import columns
from socialgraph.core.errors import Refused

MAX_ROWS = 20_000
MAX_BYTES = 20 * 1024 * 1024
# Blank lines count here, so that a file of nothing else is refused quickly too.
MAX_LINES = 5 * MAX_ROWS
DELIMITERS = ",;\t"
SAMPLE_ROWS = 50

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


class People(NamedTuple):
    kind: str
    """Blank if the file does not say: follows, blocks and mutes can all be one bare column."""
    rows: list[Person]


def parse_address(cell: str) -> Address | None:
    found = _ADDRESS.fullmatch(cell.lower())
    return found and Address(found["name"] or found["user"], found["host"] or found["site"] or "")


def read_people(content: bytes) -> People:
    """Raises `Refused`, naming the cause."""
    lines = list(islice(_lines(content), MAX_LINES + 1))
    delimiter = max(DELIMITERS, key=lambda each: _addresses_if_split_by(each, lines))
    rows = list(_rows(lines, delimiter))
    if (header := _find_header([cells for _line, cells in rows[:10]])) is not None:
        people = _under_header([cell.lower() for cell in rows[header][1]], rows[header + 1 :])
    else:
        people = _without_header(rows)
    if len(lines) > MAX_LINES or len(people.rows) > MAX_ROWS:
        raise Refused(_("A file can have %(limit)s rows at most.") % {"limit": f"{MAX_ROWS:,}"})
    if not any(parse_address(person.written) for person in people.rows):
        raise Refused(_("This names nobody. Give one username or address on each line."))
    return people


def _lines(content: bytes) -> Iterator[str]:
    too_large = _("A file can have %(limit)d MB at most.") % {"limit": MAX_BYTES >> 20}
    if len(content) > MAX_BYTES:
        raise Refused(too_large)
    _refuse_other_exports(content[:2_000].replace(b"\0", b""))
    size = 0
    for number, line in enumerate(read_lines(io.BufferedReader(io.BytesIO(content))), 1):
        if (size := size + len(line)) > MAX_BYTES:  # A gzip may unpack to any size.
            raise Refused(too_large)
        if "\0" in line:
            raise BadLine(number, _("this is not a text file."))
        yield line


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


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]) and not cells[0].startswith("sep="):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise BadLine(number, _("a quote is out of place, or is never closed.")) from None


def _addresses_if_split_by(delimiter: str, lines: Sequence[str]) -> int:
    rows = csv.reader(lines[:SAMPLE_ROWS], delimiter=delimiter, skipinitialspace=True)
    try:
        return sum(any(parse_address(cell.strip()) for cell in cells) for cells in rows)
    except csv.Error:
        return 0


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


def _under_header(header: list[str], rows: list[Row]) -> People:
    address = next(name for name in header if name in _ADDRESS_HEADINGS)
    options = [columns.OPTIONS[name] for name in header if name in columns.OPTIONS]
    kind = options[0].kind if options else ""
    if columns.TITLE.lower() in header:
        kind = Import.Kind.LISTS
    people = []
    for number, cells in rows:
        row = dict(zip(header, cells, strict=False))
        person = Person(number, row.get(address, ""), row.get(columns.TITLE.lower(), ""))
        for option in options:
            if option.kind == kind and (cell := row.get(option.heading.lower())):
                try:
                    person.options[option.name] = option.read(cell)
                except ValueError:
                    person.has_bad_option = True
        people.append(person)
    return People(kind, people)


def _without_header(rows: list[Row]) -> People:
    rows = [(number, _without_blank_start(cells)) for number, cells in rows]
    titled = sum(
        len(cells) > 1 and _is_full(cells[1]) and not _is_full(cells[0]) for _n, cells in rows
    )
    if 2 * titled >= len(rows) > 0:
        people = [Person(number, "".join(cells[1:2]), cells[0]) for number, cells in rows]
        return People(Import.Kind.LISTS, people)
    is_misskey = any(_is_misskeys(cell) for _n, cells in rows for cell in cells)
    people = [person for number, cells in rows for person in _people_on(number, cells)]
    return People(Import.Kind.FOLLOWS if is_misskey else "", people)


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


def _without_blank_start(cells: list[str]) -> list[str]:
    return cells[next(n for n, cell in enumerate(cells) if cell) :]


def _is_full(cell: str) -> bool:
    return bool((address := parse_address(cell)) and address.host)
