"""Turns an upload into plain files: upright, in sRGB, of bounded size and with no metadata.

`converter` does the work in a process of its own, so a web process never holds a decoded image.
"""

import io
import json
import signal
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from django.utils.translation import gettext as _

from core import converters
from core.errors import Refused, TooMany
from core.images.limits import MAX_BYTES, MAX_PIXELS, MAX_SIDE, MAX_WEBP_PIXELS, Fault

CONVERTER = "core.images.converter"


class NoStill(Refused):
    """It is no still image that can be used, and may yet be a clip."""


class NoImage(NoStill):
    """It is in none of the formats of images."""


class Processed(NamedTuple):
    extension: str
    width: int
    height: int
    blurhash: str
    full: bytes
    preview: bytes


def process(file: IO[bytes], *crop: int) -> Processed:
    """An image and its preview or, given a width and a height, its middle at exactly that size.

    Raises `Refused`, naming the cause.
    """
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise NoStill(_("An image can have %(limit)d MB at most."), limit=MAX_BYTES >> 20)
    with TemporaryFile() as output:
        ended = converters.run(CONVERTER, file, *crop, stdout=output)
        if refusal := _refusal(ended.returncode):
            raise refusal
        ended.check_returncode()
        output.seek(0)
        extension, width, height, blurhash, length = json.loads(output.readline())
        return Processed(extension, width, height, blurhash, output.read(length), output.read())


def _refusal(status: int) -> Refused | None:
    if status == -signal.SIGALRM:
        return TooMany(_("The site is busy with other uploads. Try again in a moment."))
    costly = _("That image takes too much memory or time to read. Save it again as a JPEG.")
    causes = {
        Fault.UNKNOWN_FORMAT: _("That file is not a JPEG, PNG, WebP, GIF or HEIC image."),
        Fault.DAMAGED: _("That image is damaged or cut short."),
        Fault.ANIMATED: _("That image is animated. A post takes an animation as a GIF or a video."),
        Fault.TOO_MANY_PIXELS: _("An image can have %(limit)d megapixels at most.")
        % {"limit": MAX_PIXELS // 10**6},
        Fault.TOO_MANY_WEBP_PIXELS: _("A WebP image can have %(limit)d megapixels at most.")
        % {"limit": MAX_WEBP_PIXELS // 10**6},
        Fault.TOO_LONG: _("An image can have %(limit)s pixels on a side at most.")
        % {"limit": f"{MAX_SIDE:,}"},
        Fault.TOO_COSTLY: costly,
        **dict.fromkeys(converters.FATAL_SIGNALS, costly),
    }
    kinds: dict[int, type[Refused]] = {Fault.UNKNOWN_FORMAT: NoImage, Fault.ANIMATED: NoStill}
    return kinds.get(status, Refused)(causes[status]) if status in causes else None
