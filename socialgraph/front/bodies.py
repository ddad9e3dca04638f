"""Reads a request's whole body, within limits of size, time and room."""

import asyncio
import re
import shutil
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any, Self

from core.web.rates import client_address
from socialgraph.front.limits import (
    LARGEST_ARCHIVE,
    LARGEST_BODY,
    REFUSAL,
    is_multipart,
    largest_body,
)

Receive = Callable[[], Awaitable[Mapping[str, Any]]]

# A larger body waits on disk.
IN_MEMORY_BYTES = 64 * 1024
SILENCE_SECONDS = 60
# On average, once that long has passed.
SLOWEST_BYTES_PER_SECOND = 2_000
# Bodies leave this share of their disk free, or this much if that is less: PostgreSQL may be on it.
RESERVE_SHARE, RESERVE_BYTES = 0.05, 256 * 1024 * 1024
# What one address may have waiting in one process, unless it is a single archive.
ADDRESS_BYTES = 4 * LARGEST_BODY
# A client that is cut off while it sends never reads why, so a refused body is read this long.
LINGER_SECONDS = 1
_CHOSEN_FILE = re.compile(rb'filename(?:\*=|="?[^"])')
_bytes_by_address: Counter[str] = Counter()


class Disconnected(Exception):
    """The client left before its body ended."""


class _Refusal(Exception):
    """Its argument is the status."""


class Body:
    """The body of the request that a WSGI environ describes. It lasts as long as the block."""

    def __init__(self, environ: dict[str, Any]) -> None:
        self._environ, self.address, self._size = environ, client_address(environ), 0
        is_archive = largest_body(environ) == LARGEST_ARCHIVE
        self._allowance = LARGEST_ARCHIVE if is_archive else ADDRESS_BYTES
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115  The block closes it.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _bytes_by_address[self.address] -= self._size
        if not _bytes_by_address[self.address]:
            del _bytes_by_address[self.address]
        with suppress(OSError):  # A full disk refuses the last of it once more.
            self._file.close()

    async def read(self, receive: Receive) -> None:
        """Give the environ the body, or else a status to refuse it with. Raises `Disconnected`."""
        try:
            await self._store(receive)
        except _Refusal as refusal:
            self._environ |= {REFUSAL: refusal.args[0], "CONTENT_LENGTH": "0"}
            await _discard(receive)
        else:
            self._environ |= {"wsgi.input": self._file, "CONTENT_LENGTH": str(self._size)}

    @property
    def is_upload(self) -> bool:
        """Whether it holds a file. The composer's form is multipart with or without one."""
        if REFUSAL in self._environ or not is_multipart(self._environ):
            return False
        start = self._file.read(IN_MEMORY_BYTES)
        self._file.seek(0)
        return self._size > IN_MEMORY_BYTES or bool(_CHOSEN_FILE.search(start))

    async def _store(self, receive: Receive) -> None:
        declared, limit = int(self._environ.get("CONTENT_LENGTH", 0)), largest_body(self._environ)
        started_at, goes_on = time.monotonic(), True
        try:
            while goes_on and max(declared, self._size) <= limit:
                behind = time.monotonic() - started_at - self._size / SLOWEST_BYTES_PER_SECOND
                async with asyncio.timeout(SILENCE_SECONDS - max(behind, 0)):
                    chunk, goes_on = await _next_chunk(receive)
                self._add(chunk)
            self._file.seek(0)
        except TimeoutError:
            raise _Refusal(HTTPStatus.REQUEST_TIMEOUT) from None
        except OSError:
            raise _Refusal(HTTPStatus.INSUFFICIENT_STORAGE) from None
        if max(declared, self._size) > limit:
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

    def _add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        _bytes_by_address[self.address] += len(chunk)
        if _bytes_by_address[self.address] > self._allowance:
            raise _Refusal(HTTPStatus.TOO_MANY_REQUESTS)
        if self._size > IN_MEMORY_BYTES:
            disk = shutil.disk_usage(gettempdir())
            if disk.free < min(disk.total * RESERVE_SHARE, RESERVE_BYTES):
                raise _Refusal(HTTPStatus.INSUFFICIENT_STORAGE)
        self._file.write(chunk)


async def _next_chunk(receive: Receive) -> tuple[bytes, bool]:
    message = await receive()
    if message["type"] != "http.request":
        raise Disconnected
    return message.get("body", b""), message.get("more_body", False)


async def _discard(receive: Receive) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while (await _next_chunk(receive))[1]:
                pass
