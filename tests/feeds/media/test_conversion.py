"""What converting an uploaded image may cost."""

import fcntl
import os
import re
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from PIL import Image

from socialgraph.embedded.processes import free_port, running
from socialgraph.embedded.supervisor import is_healthy, web_command
from tests.pure.test_conversion import saved
from tests.support.images import picture, upload
from tests.support.people import Api
from tests.support.races import in_parallel
from tests.support.servers import environment


def test_a_long_screenshot_stays_legible(alice):
    meta = upload(Api(alice), picture((1_080, 9_000), "PNG")).json()["meta"]

    assert (meta["original"]["size"], meta["small"]["size"]) == ("998x8314", "312x2598")


def blank_webp(side):
    """Lossless and of one colour, so only its header depends on its size."""
    webp = saved(Image.new("RGBA", (1, 1), (9, 9, 9, 9)), "WEBP", lossless=True).getvalue()
    return webp[:21] + struct.pack("<I", (side - 1) | (side - 1) << 14 | 1 << 28) + webp[25:]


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
