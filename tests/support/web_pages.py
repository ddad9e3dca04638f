"""Other people's sites, on loopback, for link cards."""

import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from socialgraph.embedded.processes import LOOPBACK
from tests.support.images import picture

ARTICLE = """<!doctype html><title>Plain</title>
<meta property="og:title" content="Bees &amp; <wasps>"><meta property="og:title" content="Second">
<meta property="og:description" content=" How to\n tell "><meta property="og:image" content="a.jpg">
"""


class Site(ThreadingHTTPServer):
    """Each of `pages` is a body, or a function that gives its chunks, and its headers."""

    def __init__(self):
        super().__init__((LOOPBACK, 0), _Handler)
        self.url, self.asked = f"http://{LOOPBACK}:{self.server_port}", []
        self.pages = {
            "/article": (ARTICLE.encode(), {}),
            "/a.jpg": (picture((400, 300)), {"Content-Type": "image/jpeg"}),
        }


def trickle():
    for _ in range(300):
        time.sleep(0.05)
        yield b" "


def flood():
    yield b"<title>Huge</title>"
    yield from (b"<p>" * 100_000 for _ in range(1_000))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body, headers = self.server.pages.get(self.path, (None, {}))
        self.send_response(404 if body is None else 302 if "Location" in headers else 200)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.wfile.writelines(body() if callable(body) else [body or b""])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def other_site():
    with Site() as site:
        Thread(target=site.serve_forever, args=[0.02]).start()
        yield site
        site.shutdown()
