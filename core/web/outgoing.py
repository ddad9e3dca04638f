"""Calls to other servers, each with a deadline, and with a guard unless an admin gave the address.

An HTTP library's timeout is for each read, which a trickle defeats, and it looks a name up anew
after any check of ours.
"""

import socket
import ssl
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.message import Message
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPResponse
from threading import Timer
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.utils.encoding import iri_to_uri

from core.web.guard import may_call

MOST_REDIRECTS = 5

_tls = cache(ssl.create_default_context)


class NotPublic(Exception):
    """The host has an address that a user may not have the site call."""


class Fetched(NamedTuple):
    url: str
    """Where the last redirect led."""
    headers: Message
    body: bytes


def post(
    url: str, body: bytes, headers: Mapping[str, str], *, seconds: float, is_guarded: bool = True
) -> HTTPResponse:
    """The answer's status and headers. Its body is never read, and no redirect is followed."""
    with _call("POST", url, body, headers, time.monotonic() + seconds, is_guarded) as response:
        return response


def get(url: str, *, types: Collection[str], most_bytes: int, seconds: float) -> Fetched | None:
    """The start of a document of one of these types, if there is one. Each redirect is guarded."""
    deadline, accept = time.monotonic() + seconds, {"Accept": ", ".join(types)}
    for _hop in range(MOST_REDIRECTS + 1):
        if urlsplit(url).scheme not in ("http", "https"):
            break
        with _call("GET", url, None, accept, deadline, is_guarded=True) as response:
            if response.status == HTTPStatus.OK and response.headers.get_content_type() in types:
                return Fetched(url, response.headers, response.read(most_bytes))
            if response.status // 100 != 3 or "Location" not in response.headers:
                break
            url = urljoin(url, response.headers["Location"])
    return None


@contextmanager
def _call(
    method: str,
    url: str,
    body: bytes | None,
    headers: Mapping[str, str],
    deadline: float,
    is_guarded: bool,
) -> Iterator[HTTPResponse]:
    parts = urlsplit(url)
    host, is_tls = parts.hostname or "", parts.scheme == "https"
    target = iri_to_uri((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
    with closing(connection := HTTPConnection(parts.netloc)):
        connection.sock = _connect(
            host, parts.port or (443 if is_tls else 80), deadline, is_guarded
        )
        if is_tls:
            connection.sock = _tls().wrap_socket(connection.sock, server_hostname=host)
        hang_up = Timer(deadline - time.monotonic(), _hang_up, [connection.sock])
        hang_up.start()
        try:
            agent = {"User-Agent": settings.SOCIALGRAPH_USER_AGENT}
            connection.request(method, target, body, {**agent, **headers})
            with connection.getresponse() as response:
                yield response
        finally:
            hang_up.cancel()


def _connect(host: str, port: int, deadline: float, is_guarded: bool) -> socket.socket:
    """To one of the very addresses that were checked."""
    addresses = [
        str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    ]
    if is_guarded and not all(map(may_call, addresses)):
        raise NotPublic(host)
    for address in addresses[:-1]:
        with suppress(OSError):
            return _reach(address, port, deadline, share=0.5)
    return _reach(addresses[-1], port, deadline, share=1)


def _reach(address: str, port: int, deadline: float, *, share: float) -> socket.socket:
    seconds = max(deadline - time.monotonic(), 0.01)
    line = socket.create_connection((address, port), seconds * share)
    line.settimeout(seconds)
    return line


def _hang_up(line: socket.socket) -> None:
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
