"""What becomes of an image's colours and size."""

import io
import struct

import pytest
from PIL import Image, ImageCms

from core.errors import Refused
from core.images import processing
from core.images.limits import preview_size
from tests.support.images import picture

D50 = struct.pack(">3i", 63190, 65536, 54061)


LINEAR = b"curv" + struct.pack(">IIHH", 0, 1, 256, 0)


def profile(space, tags, kind=b"mntr", connection=b"XYZ "):
    tags = {b"wtpt": b"XYZ " + bytes(4) + D50, **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(body), len(content))
        body += content
    header = struct.pack(">I4x4s", start + len(body), b"\2\x10") + kind + space + connection
    header += bytes(12) + b"acsp" + bytes(28) + D50
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def linear_rgb():
    srgb = ImageCms.createProfile("sRGB")
    tags = dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], LINEAR)
    for colour in ("red", "green", "blue"):
        xyz = (round(part * 65536) for part in getattr(srgb, f"{colour}_colorant")[0])
        tags[f"{colour[0]}XYZ".encode()] = b"XYZ " + struct.pack(">4x3i", *xyz)
    return profile(b"RGB ", tags)


def black_only():
    """CMYK in which only the black ink shows."""
    ramp, identity = bytes(range(256)), struct.pack(">9i", *[65536, 0, 0, 0] * 2, 65536)
    table = b"mft1" + bytes([0, 0, 0, 0, 4, 3, 2, 0]) + identity
    table += ramp * 4 + bytes([255, 128, 128, 0, 128, 128]) * 8 + ramp * 3
    return profile(b"CMYK", {b"A2B0": table}, b"prtr", b"Lab ")


PROFILES = {
    "grey": profile(b"GRAY", {b"kTRC": LINEAR}),
    "rgb": linear_rgb(),
    "cmyk": black_only(),
    "damaged": b"no profile",
}


def saved(image, format, **options):
    image.save(output := io.BytesIO(), format, **options)
    return output


def converted(file):
    return Image.open(io.BytesIO(processing.process(file).full)).convert("RGBA")


# Half of the light is 128 under a linear profile, and 188 in sRGB.
@pytest.mark.parametrize(
    ("format", "mode", "colour", "name", "expected"),
    [
        ("JPEG", "L", 128, "grey", (188, 188, 188, 255)),
        ("PNG", "LA", (128, 77), "grey", (188, 188, 188, 77)),
        ("PNG", "I;16", 0x8000, "grey", (188, 188, 188, 255)),
        ("PNG", "P", (128, 128, 128), "grey", (188, 188, 188, 255)),
        ("WEBP", "L", 128, "grey", (188, 188, 188, 255)),
        ("HEIF", "L", 128, "grey", (188, 188, 188, 255)),
        ("PNG", "RGB", (128, 0, 0), "grey", (128, 0, 0, 255)),
        ("JPEG", "CMYK", (0, 0, 0, 127), "grey", (128, 128, 128, 255)),
        ("JPEG", "L", 128, "rgb", (188, 188, 188, 255)),
        ("PNG", "P", (128, 0, 0), "rgb", (188, 0, 0, 255)),
        ("PNG", "RGBA", (128, 0, 0, 77), "rgb", (188, 0, 0, 77)),
        ("JPEG", "CMYK", (0, 0, 0, 127), "rgb", (128, 128, 128, 255)),
        ("JPEG", "CMYK", (255, 0, 0, 61), "cmyk", (188, 188, 188, 255)),
        ("PNG", "RGB", (128, 0, 0), "cmyk", (128, 0, 0, 255)),
        ("PNG", "RGB", (128, 0, 0), "damaged", (128, 0, 0, 255)),
    ],
)
def test_a_profile_is_applied_wherever_it_fits_the_pixels(format, mode, colour, name, expected):
    file = saved(Image.new(mode, (16, 16), colour), format, icc_profile=PROFILES[name])

    assert converted(file).getpixel((8, 8)) == pytest.approx(expected, abs=2)


def test_sixteen_bit_grey_keeps_its_transparent_level():
    image = Image.frombytes("I;16", (2, 1), struct.pack("<2H", 0x8000, 0x8001))

    result = converted(saved(image, "PNG", transparency=0x8000))

    assert [result.getpixel((x, 0)) for x in (0, 1)] == [(128, 128, 128, 0), (128, 128, 128, 255)]


@pytest.mark.parametrize(
    ("stored", "preview"),
    [((2_560, 1_920), (800, 600)), ((307, 2_560), (96, 800)), ((1_000, 500), (800, 400))],
)
def test_the_previews_of_the_first_release_keep_their_sizes(stored, preview):
    assert preview_size(*stored) == preview


def test_a_header_that_would_fill_the_memory_is_refused():
    jpeg = picture()
    markers = jpeg[:2] + b"\xff\xe5\0\2" * 10_000_000 + jpeg[2:]

    with pytest.raises(Refused, match="too much memory or time"):
        processing.process(io.BytesIO(markers))
