"""Calls to other servers, each with a deadline, and with a guard unless an admin gave the address.

An HTTP library's timeout is for each read, which a trickle defeats, and it looks a name up anew
after any check of ours.
"""

import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from http.client import HTTPConnection, HTTPResponse
from threading import Timer
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.encoding import iri_to_uri

from core.web.guard import may_call

_tls = cache(ssl.create_default_context)


class NotPublic(Exception):
    """The host has an address that a user may not have the site call."""


def post(
    url: str, body: bytes, headers: Mapping[str, str], *, seconds: float, is_guarded: bool = True
) -> HTTPResponse:
    """The answer's status and headers. Its body is never read, and no redirect is followed."""
    parts, deadline = urlsplit(url), time.monotonic() + seconds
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
            connection.request("POST", target, body, {**agent, **headers})
            with connection.getresponse() as response:
                return response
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
