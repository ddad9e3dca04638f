"""What becomes of an image's colours and size, and what converting it may cost."""

import fcntl
import io
import os
import re
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from PIL import Image, ImageCms

from core.errors import Refused
from core.images import processing
from core.images.limits import preview_size
from socialgraph.embedded.processes import free_port, running
from socialgraph.embedded.supervisor import is_healthy, web_command
from tests.support.images import picture, upload
from tests.support.people import Api
from tests.support.races import in_parallel
from tests.support.servers import environment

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


def test_a_long_screenshot_stays_legible(alice):
    meta = upload(Api(alice), picture((1_080, 9_000), "PNG")).json()["meta"]

    assert (meta["original"]["size"], meta["small"]["size"]) == ("998x8314", "312x2598")


@pytest.mark.parametrize(
    ("stored", "preview"),
    [((2_560, 1_920), (800, 600)), ((307, 2_560), (96, 800)), ((1_000, 500), (800, 400))],
)
def test_the_previews_of_the_first_release_keep_their_sizes(stored, preview):
    assert preview_size(*stored) == preview


def blank_webp(side):
    """Lossless and of one colour, so only its header depends on its size."""
    webp = saved(Image.new("RGBA", (1, 1), (9, 9, 9, 9)), "WEBP", lossless=True).getvalue()
    return webp[:21] + struct.pack("<I", (side - 1) | (side - 1) << 14 | 1 << 28) + webp[25:]


def test_a_header_that_would_fill_the_memory_is_refused():
    jpeg = picture()
    markers = jpeg[:2] + b"\xff\xe5\0\2" * 10_000_000 + jpeg[2:]

    with pytest.raises(Refused, match="too much memory or time"):
        processing.process(io.BytesIO(markers))


@pytest.fixture(scope="module")
def server(django_db_setup, tmp_path_factory):
    """A site of one web process, whose converters take turns with no other test's."""
    folder, port = tmp_path_factory.mktemp("turns"), free_port()
    command, env = web_command(port, workers=1), environment(TMPDIR=str(folder))
    with running("web", command, env=env) as process:
        process.wait_until(lambda: is_healthy(port))
        yield f"http://127.0.0.1:{port}", folder, process.popen.pid


def send(url, api, content):
    headers = {"Authorization": f"Bearer {api.token}"}
    return requests.post(f"{url}/api/v2/media", files={"file": content}, headers=headers)


@contextmanager
def turn_taken(folder, size):
    with (folder / f"socialgraph-{os.getuid()}-{size}-image.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_large_webp_is_decoded_outside_the_web_process(server, alice):
    url, _, pid = server

    def peak_megabytes():
        workers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        statuses = [Path(f"/proc/{each}/status").read_text() for each in (pid, *workers)]
        return sum(int(re.search(r"VmHWM:\s*(\d+)", each)[1]) for each in statuses) >> 10

    before = peak_megabytes()
    accepted, refused = (send(url, Api(alice), blank_webp(side)) for side in (4_000, 8_000))

    assert peak_megabytes() - before < 75
    assert accepted.json()["meta"]["original"]["size"] == "2880x2880"
    assert refused.json()["error"] == "A WebP image can have 32 megapixels at most."


def test_only_large_images_wait_for_a_large_one(server, alice):
    url, folder, _ = server

    with turn_taken(folder, "large"):
        answers = [send(url, Api(alice), each) for each in (picture(), blank_webp(9_000))]

    assert [answer.status_code for answer in answers] == [200, 422]


def test_a_posts_four_images_may_be_sent_together(server, alice):
    url, *_ = server
    api = Api(alice)

    answers = in_parallel([lambda: send(url, api, picture()).status_code] * 4)

    assert answers == [200] * 4


def test_uploads_that_wait_for_their_turn_hold_up_no_reader_and_no_post(server, alice):
    url, folder, _ = server
    api = Api(alice)
    headers = {"Authorization": f"Bearer {api.token}"}

    with ThreadPoolExecutor(6) as pool, turn_taken(folder, "small"):
        sent = [pool.submit(send, url, api, picture()) for _ in range(6)]
        answers = [
            requests.post(f"{url}/api/v1/statuses", files={"status": (None, "Hi")}, headers=headers)
            for _ in range(10)
        ]
        waiting = sum(not each.done() for each in sent)

    assert ({answer.status_code for answer in answers}, waiting) == ({200}, 6)
    assert [each.result().status_code for each in sent] == [200] * 6
