"""What eight uploads at once add to a web process, and how soon the oversized ones are refused."""

import gzip
import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from typing import NamedTuple

import requests
from django.conf import settings
from django.test import Client
from PIL import Image

from accounts.models import User
from bench.support import site
from bench.support.memory import peak_mb

AT_ONCE = 8
TARGET_MB, TARGET_SECONDS = 300, 2
MEDIA, PEOPLE = "/api/v2/media", "/settings/import"


class Case(NamedTuple):
    name: str
    path: str
    make: Callable[[], bytes]
    is_oversized: bool = False


def _image(size: tuple[int, int], kind: str, *, is_noise: bool = False) -> bytes:
    image, file = Image.new("RGB", size, "teal"), io.BytesIO()
    if is_noise:
        image.frombytes(Random(1).randbytes(3 * size[0] * size[1]))
    image.save(file, kind)
    return file.getvalue()


def _sheet() -> bytes:
    return b"Account address\n" + b"".join(b"n%d%s\n" % (n, b",12" * 300) for n in range(19_999))


CASES = [
    Case("a PNG of 36 MB", MEDIA, partial(_image, (4_000, 3_000), "PNG", is_noise=True)),
    Case("a JPEG of 64 megapixels", MEDIA, partial(_image, (8_000, 8_000), "JPEG")),
    Case("a sheet of 18 MB", PEOPLE, _sheet),
    Case("a WebP of 64 megapixels", MEDIA, partial(_image, (8_000, 8_000), "WEBP"), True),
    Case("a file of 170 MB", MEDIA, partial(bytes, 170 * 10**6), True),
    Case("a gzip of 10,000,000 names", PEOPLE, lambda: gzip.compress(b"a\n" * 10**7), True),
]


def run(scale: float) -> bool:
    names = [f"user{n}" for n in range(max(round(AT_ONCE * scale), 1))]
    sessions = [_signed_in(name) for name in names]
    results = [_passes(case, sessions) for case in CASES]
    return all(results)


def _passes(case: Case, sessions: list[requests.Session]) -> bool:
    content = case.make()
    with site.web_server() as port, ThreadPoolExecutor(len(sessions)) as pool:
        url = f"http://127.0.0.1:{port}{case.path}"

        def send(session: requests.Session) -> tuple[bool, float]:
            started = time.monotonic()
            answer = session.post(url, files={"file": content}, allow_redirects=False, timeout=60)
            assert answer.status_code in {200, 302, 413, 422}, answer.text
            is_accepted = answer.status_code == (200 if case.path == MEDIA else 302)
            return is_accepted, time.monotonic() - started

        before = peak_mb(f"--port={port}")
        accepted, seconds = zip(*pool.map(send, sessions), strict=True)
        growth = peak_mb(f"--port={port}") - before
        _, alone = send(sessions[0])
    print(
        f"{case.name}: {sum(accepted)} of {len(sessions)} accepted, {growth:.0f} MB more,", end=""
    )
    print(f" {max(seconds):.1f} s for the slowest, {alone:.1f} s for one alone")
    is_right = not any(accepted) and alone < TARGET_SECONDS if case.is_oversized else all(accepted)
    return is_right and growth <= TARGET_MB


def _signed_in(name: str) -> requests.Session:
    """For pages and for the API."""
    (id, token), browser, session = site.token_of(name), Client(), requests.Session()
    browser.force_login(User.objects.get(pk=id))
    csrf = "x" * 32
    session.cookies.update({key: cookie.value for key, cookie in browser.cookies.items()})
    session.cookies[settings.CSRF_COOKIE_NAME] = csrf
    session.headers.update({"Authorization": f"Bearer {token}", "X-CSRFToken": csrf})
    session.trust_env = False
    return session
