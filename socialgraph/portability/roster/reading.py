"""Reads names and e-mail addresses from a spreadsheet's CSV, or from pasted lines.

The column of addresses is found by what it holds. A header, if there is one, says which hold names.
"""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any, NamedTuple, cast

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from accounts.models import MAX_DISPLAY_NAME_LENGTH
from core.errors import Refused
from socialgraph.portability.columns import restored
from socialgraph.portability.lines import BadLine, Row, TooLarge, read_lines, read_rows

MAX_ROWS = 5_000
MAX_BYTES = 5 * 1024 * 1024
MAX_ADDRESS_LENGTH = 254
DELIMITERS = ",;\t"
SAMPLE_LINES = 50

# An address alone or after a name, perhaps in angle brackets, as a mail program writes it.
_ADDRESS = re.compile(
    r"(?:(?P<name>[^<>@]*)[< ]|mailto:)?(?P<address>[^\s<>@,;]+@[^\s<>@,;]+)>?", re.I
)
_ADDRESS_HEADING = re.compile(r"mail|courriel|correo|邮箱|郵箱|メール")
# Headings, as `_heading` leaves them. Each line is tried in turn.
_NAME_HEADINGS = [
    ["fullname|displayname|membername|姓名|氏名"],
    [
        "firstname|givenname|forename|first|vorname|prénom|nombre",
        "lastname|familyname|surname|last|nachname|name|nom|apellidos?",
    ],
    ["name|member|person|contact|nom|nombre|名字|名前"],
    ["firstname|givenname|forename"],
]


class Person(NamedTuple):
    line: int
    name: str
    address: str
    """As it was written, if it is none."""
    is_valid: bool


def read_roster(file: IO[bytes]) -> list[Person]:
    """One for each row below the header. Raises `Refused`, naming the cause."""
    rows = _rows(file)
    first = next((n for n, (_line, cells) in enumerate(rows) if _address_columns(cells)), None)
    if first is None:
        raise Refused(_("This has no email address in it."))
    if headers := [n for n in range(len(rows[:SAMPLE_LINES])) if _is_header(rows[n][1], n < first)]:
        header, body = [_heading(cell) for cell in rows[headers[-1]][1]], rows[headers[-1] + 1 :]
    else:
        header, body = [], rows[first:]
    people = _under(header, body) if header else (p for row in body for p in _people_on(*row))
    if len(found := list(islice(people, MAX_ROWS + 1))) > MAX_ROWS:
        raise _too_many()
    return found


def _under(header: Sequence[str], body: Sequence[Row]) -> Iterator[Person]:
    column, names = _address_column(header, body), _name_columns(header)
    for line, cells in body:
        address = "".join(cells[column:][:1])
        yield _person(line, [cells[at] for at in names if at < len(cells)], address)


def _rows(file: IO[bytes]) -> list[Row]:
    with io.BufferedReader(cast(Any, file)) as upload:
        if upload.seek(0, io.SEEK_END) > MAX_BYTES:
            raise TooLarge(MAX_BYTES)
        upload.seek(0)
        lines = list(islice(read_lines(upload, MAX_BYTES), 5 * MAX_ROWS + 1))
    if len(lines) > 5 * MAX_ROWS:
        raise _too_many()

    def sense(delimiter: str) -> tuple[int, int]:
        sample = [
            cells for _line, cells in read_rows(lines[:SAMPLE_LINES], delimiter, strict=False)
        ]
        named = [cells for cells in sample if _address_columns(cells)]
        return len(named), sum(map(len, named))

    # A mail program quotes a name and not its cell, which is no CSV.
    lines = [re.sub(r'"([^",;]*)" <', r"\1 <", line) if '" <' in line else line for line in lines]
    return list(read_rows(lines, max(DELIMITERS, key=sense)))


def _address_columns(cells: Sequence[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if "@" in cell[:400] and _ADDRESS.fullmatch(cell)]


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _is_header(cells: Sequence[str], is_above: bool) -> bool:
    headings = [_heading(cell) for cell in cells if len(cell) < 40]
    return is_above and (
        any(map(_ADDRESS_HEADING.search, headings)) or bool(_name_columns(headings))
    )


def _address_column(header: Sequence[str], body: Sequence[Row]) -> int:
    """Of several that hold addresses, the one that is headed as nothing more than that."""
    held = Counter(at for _line, cells in body for at in _address_columns(cells))
    headed = [at for at in held if _ADDRESS_HEADING.search("".join(header[at:][:1]))]
    plain = [at for at in headed if re.fullmatch("e?mail(address|adresse)?1?", header[at])]
    if len(candidates := plain or headed or list(held)) > 1:
        columns = ", ".join(str(at + 1) for at in sorted(candidates))
        message = _("The columns %(columns)s all hold addresses. Head the right one “Email”.")
        raise Refused(message, columns=columns)
    return candidates[0]


def _name_columns(header: Sequence[str]) -> list[int]:
    for patterns in _NAME_HEADINGS:
        found = [[at for at, h in enumerate(header) if re.fullmatch(p, h)][:1] for p in patterns]
        if all(found):
            return [at for [at] in found]
    return []


def _people_on(line: int, cells: list[str]) -> Iterator[Person]:
    """With no header, a row is one person and up to two cells of name, or only addresses."""
    columns = _address_columns(cells)
    words = [c for at, c in enumerate(cells) if at not in columns and any(map(str.isalpha, c))]
    if (len(columns) > 1 and words) or (columns and len(words) > 2):
        raise BadLine(line, _("it is unclear what is whose. Head the columns “Name” and “Email”."))
    yield from (_person(line, words, cells[at]) for at in columns)
    if not columns:
        yield _person(line, [], " ".join(filter(None, cells)))


def _person(line: int, name_cells: Sequence[str], cell: str) -> Person:
    found = _ADDRESS.fullmatch(cell)
    words = " ".join([*map(restored, name_cells), (found and found["name"]) or ""]).split()
    name = " ".join(words)
    address = found["address"].lower() if found else cell
    if "\N{REPLACEMENT CHARACTER}" in name + address:
        raise BadLine(line, _("it is not UTF-8. Save the file as “CSV UTF-8”."))
    name = name[:MAX_DISPLAY_NAME_LENGTH].strip()
    return Person(line, name, address[:MAX_ADDRESS_LENGTH], _is_address(address))


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= MAX_ADDRESS_LENGTH


def _too_many() -> Refused:
    return Refused(_("A file can have %(limit)s rows at most."), limit=f"{MAX_ROWS:,}")
