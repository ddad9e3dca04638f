"""Converts and stores the files of an `Image`. Each block gives the columns that name them.

If the block fails, the files go again.
"""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any
from uuid import uuid4

from core.clips import processing as clips
from core.clips.limits import Fault
from core.db import locks
from core.images import storage
from core.images.large_files import LargeFiles
from core.images.processing import NoImage, NoStill, process
from feeds.media.images import SIZES, storage_name
from feeds.models import Image

CLIPS = LargeFiles("clips")
# A machine converts one at a time, so that its other work keeps the other processors.
CLIPS_TURN = f"clips on {socket.gethostname()}"
Columns = dict[str, Any]


@contextmanager
def stored(file: IO[bytes], *, converts_clip: bool) -> Iterator[Columns]:
    """An image or a clip, which can be left for a worker to convert. Raises `Refused`."""
    with ExitStack() as stack:
        try:
            columns = stack.enter_context(stored_still(file))
        except NoStill as refusal:
            kind = _kind_of_clip(file, refusal)
            clip = stored_clip(file) if converts_clip else _stored_as_it_came(file, kind)
            columns = stack.enter_context(clip)
        yield columns


@contextmanager
def stored_still(file: IO[bytes]) -> Iterator[Columns]:
    made = process(file)
    name = f"{uuid4().hex}.{made.extension}"
    with storage.saving({storage_name(size, name): getattr(made, size) for size in SIZES}):
        yield {"name": name, "width": made.width, "height": made.height, "blurhash": made.blurhash}


@contextmanager
def stored_clip(file: IO[bytes]) -> Iterator[Columns]:
    """Inside a transaction, which waits for its turn."""
    locks.take_turn(CLIPS_TURN)
    with (
        clips.converted(file) as made,
        stored_still(made.poster) as poster,
        CLIPS.saving(made.file) as (name, size),
    ):
        yield poster | {"kind": made.kind, "seconds": made.seconds, "stored_as": name, "size": size}


def names_of(image: Image) -> list[str]:
    """All its files in the storage."""
    stills = [storage_name(size, image.name) for size in SIZES if image.is_ready]
    return stills + CLIPS.part_names(image.stored_as, image.size)


@contextmanager
def _stored_as_it_came(file: IO[bytes], kind: str) -> Iterator[Columns]:
    with CLIPS.saving(file) as (name, size):
        yield {"name": name, "width": 0, "height": 0, "kind": kind, "stored_as": name, "size": size}


def _kind_of_clip(file: IO[bytes], as_image: NoStill) -> str:
    try:
        return clips.kind_of(file)
    except clips.Unusable as as_clip:
        is_image = as_clip.fault == Fault.UNKNOWN_FORMAT and not isinstance(as_image, NoImage)
        raise (as_image if is_image else as_clip) from None
