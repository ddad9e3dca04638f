"""Reads a file as numbered rows of text, however it was saved."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, islice
from typing import IO, cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Refused

SPACES = " "
# What a spreadsheet writes for a broken formula is no comment, or its row would vanish unseen.
_is_comment = re.compile(r"%|#(?!N/A|NAME\?|(DIV/0|NULL|NUM|REF|SPILL|VALUE)!)").match
MAX_LINE_LENGTH = 10_000
MAX_CELL_LINES = 50
GZIP = b"\x1f\x8b"
OTHER_FORMATS = {
    b"PK\x03\x04": gettext_lazy("a zip archive or a workbook"),
    b"\xd0\xcf\x11\xe0": gettext_lazy("an Excel workbook"),
    b"BZh91": gettext_lazy("compressed with bzip2"),
    b"\xfd7zXZ": gettext_lazy("compressed with xz"),
    b"\x28\xb5\x2f\xfd": gettext_lazy("compressed with zstd"),
}

Row = tuple[int, list[str]]


class BadLine(Refused):
    def __init__(self, number: int, cause: str) -> None:
        super().__init__(_("Line %(number)d: %(cause)s") % {"number": number, "cause": cause})


def read_lines(file: io.BufferedReader) -> Iterator[str]:
    """As `text_lines`, of a file that may be gzipped."""
    number = 0
    try:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
        for line in text_lines(stream):
            number += 1
            yield line
    except EOFError:
        raise BadLine(number + 1, _("the gzip file is truncated here.")) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadLine(number + 1, _("the gzip file is damaged (%s).") % error) from None


def text_lines(stream: io.BufferedReader | gzip.GzipFile) -> Iterator[str]:
    """In UTF-8 or UTF-16, with any line ends. Raises `Refused`."""
    # A byte that does not decode is harmless in a comment, and no name may hold its stand-in.
    text = io.TextIOWrapper(cast(IO[bytes], stream), _encoding(stream.peek(8)), errors="replace")
    for number in count(1):
        if not (line := text.readline(MAX_LINE_LENGTH + 1)):
            return
        if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
            raise too_long(number)
        yield line


def too_long(number: int) -> BadLine:
    cause = _("it is longer than %(limit)s characters.")
    return BadLine(number, cause % {"limit": f"{MAX_LINE_LENGTH:,}"})


def split(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """Each row's line number and cells, leaving out comments and empty rows."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if _is_comment(line):
            continue
        if '"' in line:
            cells = _quoted_cells(number, line, numbered, delimiter)
        elif delimiter == SPACES or (delimiter == "\t" and "\t" not in line):
            cells = line.split()
        else:
            cells = list(map(str.strip, line.split(delimiter)))
        if any(cells) and not _is_comment(cells[0]):
            yield number, cells


def _quoted_cells(
    number: int, line: str, rest: Iterator[tuple[int, str]], delimiter: str
) -> list[str]:
    taken = [line]

    def lines() -> Iterator[str]:
        """The reader asks for a further line only from inside a quoted cell."""
        yield line
        for _number, more in islice(rest, MAX_CELL_LINES):
            taken.append(more)
            yield more
        raise BadLine(number, "a quote is never closed.")

    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    try:
        cells = next(read(lines()))
        if len(taken) > 1:  # Else a stray quote would swallow the rows up to the next one.
            next(read(taken, strict=True))
    except csv.Error:
        raise BadLine(number, "a quote is out of place, or is never closed.") from None
    return list(map(str.strip, cells))


def _encoding(start: bytes) -> str:
    for magic, kind in OTHER_FORMATS.items():
        if start.startswith(magic):
            raise Refused(_("This file is %s. Give plain text or CSV, or a gzip of one.") % kind)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return {0: "utf-16-be", 1: "utf-16-le"}.get(start.find(b"\0"), "utf-8-sig")
