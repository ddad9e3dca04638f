"""Keeps a server busy from several connections. It shares the cores, so it does very little."""

import os
import re
import selectors
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from statistics import median, quantiles
from typing import NamedTuple

import redis

from bench.support.client import HOST, Client, address

CONNECTIONS = 8
PATIENCE_SECONDS = 120

_LENGTH = re.compile(rb"\r\ncontent-length: *([0-9]+)", re.IGNORECASE)


class Request(NamedTuple):
    method: str
    path: str
    token: str

    def encode(self) -> bytes:
        head = f"{self.method} {address(self.path)} HTTP/1.1\r\nHost: {HOST}\r\n"
        return f"{head}Authorization: Bearer {self.token}\r\nContent-Length: 0\r\n\r\n".encode()


Script = Sequence[Request]
"""Requests that one connection sends in order, to the end."""


@dataclass
class Round:
    seconds: float = 0
    errors: int = 0
    """Answers other than 200."""
    ms: list[float] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.ms) / self.seconds

    @property
    def p50(self) -> float:
        return median(self.ms)

    @property
    def p99(self) -> float:
        return quantiles(self.ms, n=100, method="inclusive")[-1]


class _Line:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.waiting: list[Request] = []

    def send_next(self) -> None:
        self.received, self.sent_at = b"", time.perf_counter()
        self.socket.sendall(self.waiting.pop(0).encode())

    def has_answer(self) -> bool:
        if not (data := self.socket.recv(1 << 18)):
            raise ConnectionError("The server hung up.")
        self.received += data
        if (end := self.received.find(b"\r\n\r\n")) < 0:
            return False
        if length := _LENGTH.search(self.received, 0, end):
            return len(self.received) >= end + 4 + int(length[1])
        return self.received.endswith(b"\r\n0\r\n\r\n")


def drive(
    port: int, scripts: Iterator[Script], seconds: float, connections: int = CONNECTIONS
) -> Round:
    """Until the time or the scripts run out."""
    result, started = Round(), time.perf_counter()
    with selectors.DefaultSelector() as selector, ExitStack() as stack:

        def go_on(line: _Line) -> None:
            if not line.waiting and time.perf_counter() < started + seconds:
                line.waiting = list(next(scripts, ()))
            if line.waiting:
                line.send_next()
            else:
                selector.unregister(line.socket)

        # As a proxy does, it connects when it has a request. One process would take an idle burst.
        for _ in range(connections):
            line = _Line(port)
            selector.register(stack.enter_context(line.socket), selectors.EVENT_READ, line)
            go_on(line)
            time.sleep(0.001)
        while selector.get_map():
            if not (ready := selector.select(PATIENCE_SECONDS)):
                raise TimeoutError("The server does not answer.")
            for key, _events in ready:
                if (line := key.data).has_answer():
                    result.ms.append(1000 * (time.perf_counter() - line.sent_at))
                    result.errors += not line.received.startswith(b"HTTP/1.1 200")
                    go_on(line)
    result.seconds = time.perf_counter() - started
    return result


def drive_cold(port: int, scripts: Iterator[Script], seconds: float) -> Round:
    """One request at a time, each on an empty cache."""
    cache, client, taken = redis.Redis.from_url(os.environ["CACHE_URL"]), Client(port), Round()
    while taken.seconds < seconds:
        [request] = next(scripts)
        cache.flushall()
        started = time.perf_counter()
        taken.errors += client.call(*request).status != 200
        taken.ms.append(1000 * (time.perf_counter() - started))
        taken.seconds += taken.ms[-1] / 1000
    return taken
