"""Has Django answer a request in full, so that its thread is free while the client reads."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.handlers.wsgi import WSGIHandler

from socialgraph.core.outbox import holds

Send = Callable[[Mapping[str, Any]], Awaitable[None]]

# A larger download waits on disk.
IN_MEMORY_BYTES = 1024 * 1024
CHUNK_BYTES = 64 * 1024


@dataclass(slots=True)
class Answer:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes | IO[bytes]
    not_before: float
    """On the monotonic clock: see `holds`."""

    async def send(self, send: Send) -> None:
        if (seconds := self.not_before - time.monotonic()) > 0:
            await asyncio.sleep(seconds)
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        if isinstance(self.body, bytes):
            await send({"type": "http.response.body", "body": self.body})
            return
        with self.body as file:
            while chunk := file.read(CHUNK_BYTES):
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})


def answer(django: WSGIHandler, environ: dict[str, Any]) -> Answer:
    """Runs on a thread."""
    headers: list[tuple[bytes, bytes]] = []

    def start_response(status: str, named: list[tuple[str, str]], *_: Any) -> Any:
        headers.extend((name.encode(), value.strip().encode("latin-1")) for name, value in named)

    response: Any
    with holds.deferred() as hold, closing(django(environ, start_response)) as response:
        body = _spooled(response) if response.streaming else response.content
    return Answer(response.status_code, headers, body, hold.until)


def _spooled(chunks: Any) -> IO[bytes]:
    file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115  Sending it closes it.
    for chunk in chunks:
        file.write(chunk)
    file.seek(0)
    return file
