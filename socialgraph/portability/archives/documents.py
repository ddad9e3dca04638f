"""Reads the parts of a large JSON document one at a time."""

from collections.abc import Collection, Iterator, Mapping
from typing import IO, Any, TypeVar

import ijson  # type: ignore[import-untyped]  # It has no stubs.
import msgspec
from django.utils.translation import gettext as _

from core.errors import Refused

T = TypeVar("T")

MAX_PART_BYTES = 1024 * 1024
# Enough for the most entries of Mastodon's size, and some seconds of work.
MAX_EVENTS = 40_000_000
MAX_DEPTH = 50
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class _Metered:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.used = file, 0

    def read(self, size: int) -> bytes:
        self.used += size
        if self.used > MAX_PART_BYTES:
            raise ValueError(_("one entry is over 1 MB"))
        return self._file.read(size)


def parts_of(file: IO[bytes], name: str, paths: Collection[str]) -> Iterator[tuple[str, Any]]:
    """Each value at one of `paths`, such as `posts.item`, with that path. Raises `Refused`."""
    try:
        yield from _parts(_Metered(file), {tuple(filter(None, p.split("."))): p for p in paths})
    except ijson.JSONError:
        raise unreadable(name, _("it is not JSON, or is cut short")) from None
    except ValueError as error:
        raise unreadable(name, error) from None


def _parts(file: _Metered, paths: Mapping[tuple[str, ...], str]) -> Iterator[tuple[str, Any]]:
    """It keeps the path itself: ijson would spell it out for every value, however long it is."""
    place: list[str] = []
    builder, depth = None, 0
    for number, (event, value) in enumerate(ijson.basic_parse(file, use_float=True)):
        depth += (step := _STEPS.get(event, 0))
        if depth > MAX_DEPTH or number > MAX_EVENTS:
            raise ValueError(_("it has too many values, or is nested too deeply"))
        if builder is None:
            file.used = 0
            if event == "map_key":
                place[-1] = value
            elif step < 0:
                place.pop()
            elif tuple(place) in paths:
                builder = ijson.ObjectBuilder()
            elif step:
                place.append("item")
        if builder is not None:
            builder.event(event, value)
            if depth == len(place):
                yield paths[tuple(place)], builder.value
                builder = None


def converted(value: Any, shape: type[T], where: str) -> T:
    """Raises `Refused`."""
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise unreadable(where, error) from None


def unreadable(where: str, cause: object) -> Refused:
    return Refused(_("%(where)s cannot be read: %(cause)s."), where=where, cause=str(cause)[:200])
