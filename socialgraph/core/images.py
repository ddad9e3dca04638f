"""Turns an upload into plain files: upright, in sRGB, of bounded size and with no metadata."""

from typing import IO, NamedTuple

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "HEIF")
MAX_BYTES = 40 * 1024 * 1024
MAX_PIXELS = 65_000_000
LONGEST_SIDE = 2_560
PREVIEW_SIDE = 800


class Processed(NamedTuple):
    extension: str
    width: int
    height: int
    full: bytes
    preview: bytes


def process(file: IO[bytes]) -> Processed:
    """A post's image and its preview. Raises `Refused`, naming the cause."""
    from socialgraph.core import pixels

    image, extension = pixels.read(file)
    files = (pixels.encode(each, extension) for each in (image, pixels.shrunk(image, PREVIEW_SIDE)))
    return Processed(extension, *image.size, *files)


def cropped(file: IO[bytes], size: tuple[int, int]) -> tuple[str, bytes]:
    """The extension and content of an image's middle, at exactly this size. Raises `Refused`."""
    from socialgraph.core import pixels

    image, extension = pixels.read(file)
    return extension, pixels.encode(pixels.middle(image, size), extension)


def fitted(width: int, height: int, side: int) -> tuple[int, int]:
    scale = min(side / max(width, height), 1)
    return max(round(width * scale), 1), max(round(height * scale), 1)
