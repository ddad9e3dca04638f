"""Reads the parts of a large JSON document one at a time."""

from collections.abc import Collection, Iterator
from typing import IO, Any, TypeVar

import ijson  # type: ignore[import-untyped]  # It has no stubs.
import msgspec
from django.utils.translation import gettext as _

from core.errors import Refused

T = TypeVar("T")

MAX_PART_BYTES = 1024 * 1024
# ijson spells out the path of each value in a piece, which deep nesting would make huge.
PIECE_BYTES, LONGEST_PATH = 4_096, 500


class _Metered:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.used = file, 0

    def read(self, size: int) -> bytes:
        self.used += size
        if self.used > MAX_PART_BYTES:
            raise ValueError(_("one entry is over 1 MB"))
        return self._file.read(size)


def parts_of(file: IO[bytes], name: str, paths: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Each value at one of ijson's `paths`, with that path. Raises `Refused`, naming the file."""
    metered, builder, top = _Metered(file), None, ""
    try:
        for path, event, value in ijson.parse(metered, buf_size=PIECE_BYTES, use_float=True):
            if len(path) > LONGEST_PATH:
                raise ValueError(_("it is nested too deeply"))
            if builder is None:
                metered.used = 0
                if path not in paths:
                    continue
                builder, top = ijson.ObjectBuilder(), path
            builder.event(event, value)
            if path == top and event not in ("start_map", "start_array", "map_key"):
                yield top, builder.value
                builder = None
    except ijson.JSONError:
        raise unreadable(name, _("it is not JSON, or is cut short")) from None
    except ValueError as error:
        raise unreadable(name, error) from None


def converted(value: Any, shape: type[T], where: str) -> T:
    """Raises `Refused`."""
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise unreadable(where, error) from None


def unreadable(where: str, cause: object) -> Refused:
    return Refused(_("%(where)s cannot be read: %(cause)s."), where=where, cause=str(cause)[:200])
