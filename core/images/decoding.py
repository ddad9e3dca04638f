"""Reads an image: upright, in sRGB, of bounded size and with no metadata.

A small file can make a decoder take gigabytes or minutes, so only `converter` calls this.
"""

import io
from contextlib import suppress
from typing import IO

import PIL.WebPImagePlugin  # noqa: F401  Else Pillow loads every plugin to find it.
from PIL import ExifTags, Image, ImageChops, ImageCms
from pillow_heif import register_heif_opener

from core.converters import Faulty
from core.images.limits import FORMATS, MAX_PIXELS, MAX_SIDE, MAX_WEBP_PIXELS, Fault, stored_size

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
# How far lossy compression may move a grey pixel's channels apart.
_GREY_TOLERANCE = 4

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=2)


def is_webp(file: IO[bytes]) -> bool:
    file.seek(8)
    return file.read(4) == b"WEBP"


def count_pixels(file: IO[bytes]) -> int:
    """An image's pixels, from its header alone. Raises `Faulty` for one past a limit."""
    limit, fault = MAX_PIXELS, Fault.TOO_MANY_PIXELS
    if is_webp(file):
        limit, fault = MAX_WEBP_PIXELS, Fault.TOO_MANY_WEBP_PIXELS
    Image.MAX_IMAGE_PIXELS = limit // 2  # Pillow refuses twice this, before it allocates.
    try:
        image = Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError:
        raise Faulty(fault) from None
    with image:
        if max(image.size) > MAX_SIDE:
            raise Faulty(Fault.TOO_LONG)
        # A phone's JPEG or HEIC may hold further images, which are not frames.
        if image.format in ("GIF", "PNG", "WEBP") and getattr(image, "is_animated", False):
            raise Faulty(Fault.ANIMATED)
        return image.width * image.height


def decode(file: IO[bytes]) -> tuple[Image.Image, str]:
    """The image in RGB or RGBA, and the extension to store it under."""
    # One name for every stage, so that each frees the one before.
    image: Image.Image = Image.open(file, formats=FORMATS)
    is_drawing = image.format in ("PNG", "GIF")
    image.draft(None, stored_size(*image.size))  # A JPEG then decodes at a fraction.
    image.load()
    profile = image.info.get("icc_profile")
    # Not `exif_transpose`, which writes the EXIF out again and fails on a camera's mistyped tag.
    turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    if image.mode.startswith("I"):
        image = _in_eight_bits(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    image = image.resize(stored_size(*image.size), Image.Resampling.LANCZOS, reducing_gap=2)
    if turn is not None:
        image = image.transpose(turn)
    if profile:
        # Browsers, too, ignore a profile that is damaged or is for another kind of pixel.
        with suppress(OSError, ImageCms.PyCMSError):
            image = _in_srgb(image, ImageCms.ImageCmsProfile(io.BytesIO(profile)), mode)
    image = image.convert(mode)
    image.info.clear()
    return image, "png" if is_drawing or mode == "RGBA" else "jpeg"


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Of 16-bit grey, which `convert` would clip to white."""
    levels, clear = range(2**16), image.info.pop("transparency", None)
    wide = image.convert("I")
    grey = wide.point([level >> 8 for level in levels], "L")
    if clear is None:
        return grey
    alpha = wide.point([0 if level == clear else 255 for level in levels], "L")
    del wide
    return Image.merge("LA", (grey, alpha))


def _in_srgb(image: Image.Image, profile: ImageCms.ImageCmsProfile, mode: str) -> Image.Image:
    """The profile goes with the other metadata, and colours or tones would shift without it."""
    srgb = ImageCms.createProfile("sRGB")
    if profile.profile.xcolor_space != "GRAY":
        return ImageCms.buildTransform(profile, srgb, image.mode, mode).apply(image)
    if not _is_grey(image):
        return image
    # As a table, which also serves grey that has alpha, or is kept in a palette or as RGB.
    exact = ImageCms.Flags.NOOPTIMIZE
    levels = Image.frombytes("L", (256, 1), bytes(range(256)))
    tones = ImageCms.buildTransform(profile, srgb, "L", "RGB", flags=exact).apply(levels)
    table = list(tones.getchannel("G").tobytes()) * 3
    return image.point([*table, *range(256)] if mode == "RGBA" else table)


def _is_grey(image: Image.Image) -> bool:
    if image.mode == "CMYK":
        return False
    red, green, blue = image.split()[:3]
    gaps = ImageChops.lighter(ImageChops.difference(red, green), ImageChops.difference(blue, green))
    return not any(gaps.histogram()[_GREY_TOLERANCE + 1 :])
