"""Has Django answer a request. Its thread is free again while the client reads."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

from django.core.handlers.wsgi import WSGIHandler

from core.outbox import holds
from socialgraph.front.bodies import Receive

Send = Callable[[Mapping[str, Any]], Awaitable[None]]
Headers = list[tuple[bytes, bytes]]

CHUNK_BYTES = 256 * 1024


async def answer(
    django: WSGIHandler, environ: dict[str, Any], pool: Executor, receive: Receive, send: Send
) -> None:
    """A download is made a chunk at a time, each when the client is ready, until it has left."""
    on_thread = asyncio.get_running_loop().run_in_executor
    response, headers, hold = await on_thread(pool, call, django, environ)
    if (seconds := hold.until - time.monotonic()) > 0:
        await asyncio.sleep(seconds)
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    if not response.streaming:
        await send({"type": "http.response.body", "body": response.content})
        return
    leaving = asyncio.ensure_future(_until_gone(receive))
    try:
        parts = iter(response)
        while not leaving.done() and (chunk := await on_thread(pool, _next_chunk, parts)):
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})
    finally:
        leaving.cancel()
        await on_thread(pool, response.close)


def call(django: WSGIHandler, environ: dict[str, Any]) -> tuple[Any, Headers, holds.Hold]:
    headers: Headers = []

    def start_response(status: str, named: list[tuple[str, str]], *_: Any) -> Any:
        headers.extend((name.encode(), value.strip().encode("latin-1")) for name, value in named)

    with holds.deferred() as hold:
        response = django(environ, start_response)
    if not response.streaming:
        response.close()
    return response, headers, hold


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _next_chunk(parts: Iterator[bytes]) -> bytes:
    """Django's parts may be single lines, and each change of thread costs more than one."""
    chunk = bytearray()
    for part in parts:
        chunk += part
        if len(chunk) >= CHUNK_BYTES:
            break
    return bytes(chunk)
