"""Turns an upload into what every browser plays: H.264 and AAC, upright, with no metadata.

`converter` does the work in a process of its own, which can be stopped and can crash.
"""

import io
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import NamedTemporaryFile
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext as _

from core import converters
from core.clips import limits
from core.clips.limits import Fault
from core.errors import Refused

CONVERTER = "core.clips.converter"
HEADER_CPU_SECONDS = 5
# On a busy machine it gets little of a processor, and a stuck one uses none.
WAITING_FACTOR, STARTING_SECONDS = 4, 20


class Unusable(Refused):
    def __init__(self, fault: Fault) -> None:
        super().__init__(cause(fault))
        self.fault = fault


class Converted(NamedTuple):
    kind: str
    seconds: float
    file: IO[bytes]
    poster: IO[bytes]


def kind_of(file: IO[bytes]) -> str:
    """`video`, `gifv` or `audio`, by its header alone. Raises `Unusable`."""
    return str(_run(file, HEADER_CPU_SECONDS)["kind"])


@contextmanager
def converted(file: IO[bytes], *, cpu_seconds: float = limits.CPU_SECONDS) -> Iterator[Converted]:
    """Raises `Unusable`."""
    with NamedTemporaryFile() as clip, NamedTemporaryFile() as poster:
        made = _run(file, cpu_seconds, clip.name, poster.name)
        yield Converted(made["kind"], made["seconds"], clip, poster)


def cause(fault: int) -> str:
    causes = {
        Fault.UNKNOWN_FORMAT: _(
            "That file is not a JPEG, PNG, WebP, GIF or HEIC image, an MP4, MOV or WebM video, "
            "or MP3, M4A, Ogg, WAV or FLAC audio."
        ),
        Fault.DAMAGED: _("That video or audio is damaged or cut short."),
        Fault.TOO_MANY_PIXELS: _("A video can be 4K at most."),
        Fault.TOO_LONG: _(
            "A video can last %(minutes)d minutes at most, and audio %(hours)d hours."
        )
        % {"minutes": limits.MAX_VIDEO_SECONDS // 60, "hours": limits.MAX_AUDIO_SECONDS // 3_600},
        Fault.TOO_COSTLY: _(
            "That file takes too much memory or time to convert. Save it again as a smaller MP4."
        ),
        Fault.TOO_LARGE: _("Video and audio can have %(limit)d MB at most.")
        % {"limit": limits.MAX_BYTES >> 20},
    }
    return causes[Fault(fault)]


def _run(file: IO[bytes], cpu_seconds: float, *paths: str) -> Any:
    if file.seek(0, io.SEEK_END) > limits.MAX_BYTES:
        raise Unusable(Fault.TOO_LARGE)
    seconds = WAITING_FACTOR * cpu_seconds + STARTING_SECONDS
    try:
        ended = converters.run(
            CONVERTER, file, cpu_seconds, *paths, stdout=subprocess.PIPE, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise Unusable(Fault.TOO_COSTLY) from None
    if ended.returncode in converters.FATAL_SIGNALS:
        raise Unusable(Fault.TOO_COSTLY)
    if ended.returncode in tuple(Fault):
        raise Unusable(Fault(ended.returncode))
    ended.check_returncode()
    return json.loads(ended.stdout)
