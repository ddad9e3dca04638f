"""Turns an upload into plain files: upright, in sRGB, of bounded size and with no metadata.

Import it where it is used: Pillow takes 6 MB that most processes never need.
"""

import io
from contextlib import suppress
from typing import IO, NamedTuple

from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from socialgraph.core.errors import Refused
from socialgraph.core.images import (
    FORMATS,
    LONGEST_SIDE,
    MAX_BYTES,
    MAX_PIXELS,
    PREVIEW_SIDE,
    fitted,
)

# By EXIF orientation.
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


class Processed(NamedTuple):
    extension: str
    width: int
    height: int
    full: bytes
    preview: bytes


def process(file: IO[bytes]) -> Processed:
    """A post's image and its preview. Raises `Refused`, naming the cause."""
    image, extension = _read(file)
    preview = image.resize(fitted(*image.size, PREVIEW_SIDE), Image.Resampling.LANCZOS)
    return Processed(extension, *image.size, _encode(image, extension), _encode(preview, extension))


def cropped(file: IO[bytes], size: tuple[int, int]) -> tuple[str, bytes]:
    """The extension and content of an image's middle, at exactly this size. Raises `Refused`."""
    image, extension = _read(file)
    return extension, _encode(ImageOps.fit(image, size, Image.Resampling.LANCZOS), extension)


def _read(file: IO[bytes]) -> tuple[Image.Image, str]:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise Refused(_("An image can have %(limit)d MB at most.") % {"limit": MAX_BYTES >> 20})
    file.seek(0)
    try:
        with Image.open(file, formats=FORMATS) as source:
            is_drawing = source.format in ("PNG", "GIF")
            image = _decode(source)
    except UnidentifiedImageError:
        raise Refused(_("That file is not a JPEG, PNG, WebP, GIF or HEIC image.")) from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # Each decoder has its own.
        raise Refused(_("That image is damaged or cut short.")) from None
    return image, "png" if is_drawing or image.mode == "RGBA" else "jpeg"


def _decode(source: Image.Image) -> Image.Image:
    if source.width * source.height > MAX_PIXELS:
        raise _too_many_pixels()
    # A phone's JPEG or HEIC may hold further pictures, which are not frames.
    if source.format in ("GIF", "PNG", "WEBP") and getattr(source, "is_animated", False):
        raise Refused(_("This site does not support animations."))
    source.draft(None, fitted(*source.size, LONGEST_SIDE))  # A JPEG then decodes at a fraction.
    image = source
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 256).convert("L")
    if image.has_transparency_data or image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    size = fitted(*image.size, LONGEST_SIDE)
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    # Not `exif_transpose`, which writes the EXIF out again and fails on a camera's mistyped tag.
    if (turn := _UPRIGHT.get(source.getexif().get(ExifTags.Base.Orientation, 1))) is not None:
        image = image.transpose(turn)
    image = _in_srgb(image, source.info.get("icc_profile"))
    image.info.clear()
    return image


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The profile goes with the other metadata, and a wide-gamut photo would fade without it."""
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    return image.convert(mode)


def _encode(image: Image.Image, extension: str) -> bytes:
    output = io.BytesIO()
    image.save(output, extension, quality=85)
    return output.getvalue()


def _too_many_pixels() -> Refused:
    message = _("An image can have %(limit)d megapixels at most.")
    return Refused(message % {"limit": MAX_PIXELS // 10**6})
