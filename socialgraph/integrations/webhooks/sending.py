"""One POST with a deadline. An HTTP library's timeout is for each read, which a trickle defeats."""

import socket
import ssl
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPResponse, HTTPSConnection
from threading import Timer
from urllib.parse import urlsplit

from django.utils.encoding import iri_to_uri

from socialgraph import __version__

USER_AGENT = f"socialgraph/{__version__}"

_tls = cache(ssl.create_default_context)


def post(url: str, body: bytes, headers: Mapping[str, str], *, seconds: float) -> HTTPResponse:
    """The answer's status and headers. Its body is never read, and no redirect is followed."""
    parts = urlsplit(url)
    connection = (
        HTTPSConnection(parts.netloc, timeout=seconds, context=_tls())
        if parts.scheme == "https"
        else HTTPConnection(parts.netloc, timeout=seconds)
    )
    target = iri_to_uri((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
    with closing(connection):
        connection.request("POST", target, body, {"User-Agent": USER_AGENT, **headers})
        deadline = Timer(seconds, _hang_up, [connection.sock])
        deadline.start()
        try:
            with connection.getresponse() as response:
                return response
        finally:
            deadline.cancel()


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
