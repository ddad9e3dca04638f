"""The limits and sizes of images. `processing` does the work."""

from enum import IntEnum
from math import sqrt

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")
MAX_BYTES = 40 * 1024 * 1024
MAX_PIXELS = 65_000_000
# Its decoder holds four copies of the image, where the others hold two at most.
MAX_WEBP_PIXELS = 32_000_000
# A JPEG's sides can be little longer.
MAX_SIDE = 65_000
STORED_PIXELS = 3_840 * 2_160
PREVIEW_SIDE = 800
SMALLEST_PREVIEW_SCALE = PREVIEW_SIDE / 2_560


class Fault(IntEnum):
    """Why an image cannot be used. Each is an exit status of `converter`."""

    UNKNOWN_FORMAT = 10
    DAMAGED = 11
    ANIMATED = 12
    TOO_MANY_PIXELS = 13
    TOO_MANY_WEBP_PIXELS = 14
    TOO_LONG = 15
    TOO_COSTLY = 16


def stored_size(width: int, height: int) -> tuple[int, int]:
    """The size to store. Its area is limited, not a side, so a long screenshot stays legible."""
    return _shrunk(width, height, sqrt(STORED_PIXELS / (width * height)))


def preview_size(width: int, height: int) -> tuple[int, int]:
    """The preview's size, for an image stored at this one. A long one's keeps some width.

    No row records a preview's size, so the answer for a stored image must never change.
    """
    return _shrunk(width, height, max(PREVIEW_SIDE / max(width, height), SMALLEST_PREVIEW_SCALE))


def _shrunk(width: int, height: int, scale: float) -> tuple[int, int]:
    scale = min(scale, 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)
