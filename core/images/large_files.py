"""A large file in the images' storage, in parts, since S3's backend holds a file in memory."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from core import outbox
from core.images import storage

PART_BYTES = 2 * 1024 * 1024


@dataclass(frozen=True)
class LargeFiles:
    """Those of one kind. Each is known by its name and its size."""

    folder: str

    @contextmanager
    def saving(self, file: IO[bytes]) -> Iterator[tuple[str, int]]:
        """As `storage.saving`, for one large file. Gives its name and its size."""
        name, size, names = uuid4().hex, 0, list[str]()
        file.seek(0)
        with storage.undoing(names):
            while content := file.read(PART_BYTES):
                names.append(self._part_name(name, size // PART_BYTES))
                default_storage.save(names[-1], ContentFile(content))
                size += len(content)
            yield name, size

    def opened(self, name: str, size: int) -> io.BufferedReader:
        return io.BufferedReader(_Reader(self.part_names(name, size), size))

    def discard(self, name: str, size: int) -> None:
        with outbox.atomic(outbox.SITE):
            storage.discard(self.part_names(name, size))

    def part_names(self, name: str, size: int) -> list[str]:
        return [self._part_name(name, number) for number in range(-(-size // PART_BYTES))]

    def _part_name(self, name: str, number: int) -> str:
        return f"{self.folder}/{name[:2]}/{name}_{number}.part"


class _Reader(io.RawIOBase):
    """Holds one part at a time."""

    def __init__(self, names: list[str], size: int) -> None:
        self._names, self._size, self._at = names, size, 0
        self._number, self._part = -1, b""

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max((0, self._at, self._size)[whence] + offset, 0)
        return self._at

    def readinto(self, buffer: Any) -> int:
        if self._at >= self._size:
            return 0
        number, start = divmod(self._at, PART_BYTES)
        if number != self._number:
            with default_storage.open(self._names[number]) as part:
                self._number, self._part = number, part.read()
        piece = self._part[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._at += len(piece)
        return len(piece)
