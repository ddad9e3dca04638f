"""Reads an uploaded or named file as numbered lines of text, however it was saved."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from itertools import count
from typing import IO, cast

from socialgraph.core.errors import Refused

MAX_LINE_LENGTH = 10_000
GZIP = b"\x1f\x8b"
OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"BZh91": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}


class BadLine(Refused):
    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"Line {number}: {cause}")


def read_lines(file: io.BufferedReader) -> Iterator[str]:
    """Plain or gzipped, in UTF-8 or UTF-16, with any line ends. Raises `Refused`."""
    number = 1
    try:
        stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP) else file
        encoding = _encoding(stream.peek(8))
        # A byte that does not decode is harmless in a comment, and no name may hold its stand-in.
        text = io.TextIOWrapper(cast(IO[bytes], stream), encoding, errors="replace")
        for number in count(1):
            if not (line := text.readline(MAX_LINE_LENGTH + 1)):
                return
            if len(line.removesuffix("\n")) > MAX_LINE_LENGTH:
                raise BadLine(number, f"it is longer than {MAX_LINE_LENGTH:,} characters.")
            yield line
    except EOFError:
        raise BadLine(number, "the gzip file is truncated here.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadLine(number, f"the gzip file is damaged ({error}).") from None


def _encoding(start: bytes) -> str:
    for magic, kind in OTHER_FORMATS.items():
        if start.startswith(magic):
            raise Refused(f"This file is {kind}. Give plain text or CSV, or a gzip of one.")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return {0: "utf-16-be", 1: "utf-16-le"}.get(start.find(b"\0"), "utf-8-sig")
