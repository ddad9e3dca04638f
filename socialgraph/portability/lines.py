"""Reads a file as text, lines or numbered rows, in flat memory, however it was saved.

Edge lists, files of people and rosters are all read through here. Whatever cannot be read raises
`Refused`, naming the cause.
"""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator

import filetype  # type: ignore[import-untyped]  # It has no stubs.
import webencodings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.errors import Refused

MAX_ROW_LENGTH = 10_000
CHUNK_BYTES = 64 * 1024
OTHER_FORMATS = {
    **dict.fromkeys(["zip", "xlsx", "ods"], gettext_lazy("a zip archive or a workbook")),
    "xls": gettext_lazy("an Excel workbook"),
    "bz2": gettext_lazy("compressed with bzip2"),
    "xz": gettext_lazy("compressed with xz"),
    "zst": gettext_lazy("compressed with zstd"),
}
# What a spreadsheet writes for a broken formula is no comment, or its row would vanish unseen.
_COMMENT = re.compile(r" *(%|#(?!N/A|NAME\?|(DIV/0|NULL|NUM|REF|SPILL|VALUE)!))")

Row = tuple[int, list[str]]


class BadLine(Refused):
    def __init__(self, number: int, cause: str) -> None:
        super().__init__(_("Line %(number)d: %(cause)s"), number=number, cause=cause)


class TooLarge(Refused):
    def __init__(self, max_bytes: int) -> None:
        super().__init__(_("A file can have %(limit)d MB at most."), limit=max_bytes >> 20)


def read_text(file: io.BufferedReader, max_bytes: int | None = None) -> Iterator[str]:
    """The text of a plain or gzipped file, in pieces, with one kind of line end."""
    number, newlines = 1, io.IncrementalNewlineDecoder(None, translate=True)
    try:
        # A byte that does not decode is harmless in a comment, and no name may hold its stand-in.
        pieces, _encoding = webencodings.iter_decode(_unpacked(file, max_bytes), "utf-8", "replace")
        for piece in map(newlines.decode, pieces):
            text, null, _rest = piece.partition("\0")
            number += text.count("\n")
            if null:
                raise BadLine(number, _("this is not a text file, or is UTF-16 with no BOM."))
            yield text
    except EOFError:
        raise BadLine(number, _("the gzip file is truncated here.")) from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadLine(number, _("the gzip file is damaged (%s).") % error) from None


def read_lines(file: io.BufferedReader, max_bytes: int | None = None) -> Iterator[str]:
    """The file's lines, without their line ends."""
    number, unfinished = 1, ""
    for piece in read_text(file, max_bytes):
        *lines, unfinished = (unfinished + piece).split("\n")
        for line in lines:
            if len(line) > MAX_ROW_LENGTH:
                raise _too_long(number)
            yield line
            number += 1
        if len(unfinished) > MAX_ROW_LENGTH:
            raise _too_long(number)
    if unfinished:
        yield unfinished


def read_rows(
    lines: Iterable[str], delimiter: str, *, comments: bool = False, strict: bool = True
) -> Iterator[Row]:
    """Each row's line number and stripped cells, without blank rows or Excel's `sep=` line.

    With `comments`, a row that starts with `#` or `%` is left out too. Without `strict`, a stray
    quote may swallow rows unnoticed, so that is only for trying a delimiter on a sample.
    """
    number, length = 1, 0
    padding = " \t".replace(delimiter, "")

    def checked_lines() -> Iterator[str]:
        nonlocal length
        for line in lines:
            # With line ends in quotes, one row could be the whole file.
            if strict and length + len(line) > MAX_ROW_LENGTH:
                cause = _("it is longer than %(limit)s characters, or a quote is never closed.")
                raise BadLine(number, cause % {"limit": f"{MAX_ROW_LENGTH:,}"})
            # A quote in a comment must not open a cell.
            is_comment = comments and not length and '"' in line and _COMMENT.match(line)
            length += len(line) + 1
            yield "\n" if is_comment else line.rstrip(padding) + "\n"

    reader = csv.reader(checked_lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            is_empty = not any(cells) or cells[0].startswith("sep=")
            if not (is_empty or (comments and _COMMENT.match(cells[0]))):
                yield number, cells
            number, length = reader.line_num + 1, 0
    except csv.Error:
        if strict:
            raise BadLine(number, _("a quote is out of place, or is never closed.")) from None


def _unpacked(file: io.BufferedReader, max_bytes: int | None) -> Iterator[bytes]:
    start = file.peek()
    extension = filetype.guess_extension(start)
    # Only with control characters, since a name such as BZhang starts as bzip2 does.
    if (kind := OTHER_FORMATS.get(extension)) and min(start) < ord("\t"):
        raise Refused(_("This file is %s. Give plain text or CSV, or a gzip of one.") % kind)
    stream = gzip.GzipFile(fileobj=file) if extension == "gz" else file
    while chunk := stream.read1(CHUNK_BYTES):
        if max_bytes and stream.tell() > max_bytes:
            raise TooLarge(max_bytes)
        yield chunk


def _too_long(number: int) -> BadLine:
    cause = _("it is longer than %(limit)s characters.")
    return BadLine(number, cause % {"limit": f"{MAX_ROW_LENGTH:,}"})


def quoted(text: str) -> str:
    """A cell, as a message shows it."""
    return repr(text if len(text) <= 60 else text[:60] + "…")
