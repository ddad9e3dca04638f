"""Opens an uploaded archive, and holds it to its limits by its directory, with nothing unpacked."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.utils.translation import gettext as _

from core.errors import Refused
from socialgraph.front.limits import LARGEST_ARCHIVE
from socialgraph.portability.export.everything import DOCUMENT

OUTBOX = "outbox.json"
MAX_FILES = 50_000
MAX_UNPACKED_BYTES = 2 * LARGEST_ARCHIVE
MAX_JSON_BYTES = 400 * 1024 * 1024
# Enough for that many names of Mastodon's length.
MAX_DIRECTORY_BYTES = MAX_FILES * 300
DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


class _Upload(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        """`zipfile` reads a directory of any size in one call, and keeps it all."""
        if (size or 0) > MAX_DIRECTORY_BYTES:
            raise _too_many_files()
        return super().read(size)


class Container:
    """A zip, perhaps packed again inside a folder, or `everything.json` alone. Raises `Refused`."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self._zip, self._folder = _Upload(cast(io.RawIOBase, file)), None, ""
        size = self.file.seek(0, io.SEEK_END)
        self.file.seek(0)
        start = self.file.peek()
        if start.lstrip().startswith(b"{"):
            self.document = DOCUMENT
            _require_small(DOCUMENT, size, MAX_JSON_BYTES)
        elif start.startswith(b"PK"):
            _require_small(_("The archive"), size, LARGEST_ARCHIVE)
            with naming_damage():
                self._zip = ZipFile(self.file)
            self.document = self._check(self._zip)
        elif start.startswith(b"\x1f\x8b"):
            raise Refused(_("This is a .tar.gz, as older Mastodons gave. Pack its files as a zip."))
        else:
            raise Refused(_("This is no archive of this site or of Mastodon: it is not a zip."))

    def size_of(self, name: str) -> int | None:
        """Unpacked. `None` if there is no such file."""
        entry = self._zip and self._zip.NameToInfo.get(self._folder + name)
        return entry.file_size if entry and not entry.is_dir() else None

    def open(self, name: str) -> IO[bytes]:
        if self._zip is None:
            self.file.seek(0)
            return self.file
        if self.size_of(name) is None:
            raise Refused(_("The archive lacks %(name)s."), name=name)
        return self._zip.open(self._folder + name)

    def require_whole(self) -> None:
        """It reads every file, so it is for a worker."""
        with naming_damage():
            if name := self._zip and self._zip.testzip():
                raise Refused(_("The archive is damaged, in %(name)s."), name=name[-100:])

    def _check(self, archive: ZipFile) -> str:
        entries = archive.infolist()
        if len(entries) > MAX_FILES:
            raise _too_many_files()
        _require_small(_("Unpacked, it"), sum(e.file_size for e in entries), MAX_UNPACKED_BYTES)
        if any(
            e.flag_bits & 1 or e.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for e in entries
        ):
            raise Refused(_("The zip has a password or an unusual compression. Pack it again."))
        for entry in (each for each in entries if each.filename.endswith(".json")):
            _require_small(entry.filename[-100:], entry.file_size, MAX_JSON_BYTES)
        for entry in sorted(entries, key=lambda each: each.filename.count("/")):
            if (name := PurePosixPath(entry.filename).name) in (DOCUMENT, OUTBOX):
                self._folder = entry.filename.removesuffix(name)
                return name
        raise Refused(_("This zip has neither everything.json nor Mastodon's outbox.json."))


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise Refused(_("The archive is damaged or cut short. Download it again.")) from None


def _require_small(name: str, size: int, limit: int) -> None:
    if size > limit:
        message = _("%(name)s has %(size)s MB, and can have %(limit)s MB at most.")
        raise Refused(message, name=name, size=f"{-(-size >> 20):,}", limit=f"{limit >> 20:,}")


def _too_many_files() -> Refused:
    return Refused(_("An archive can have %(limit)s files at most."), limit=f"{MAX_FILES:,}")
