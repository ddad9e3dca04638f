import asyncio
import io
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_to_bytes
from weakref import WeakValueDictionary

from django.core.handlers.wsgi import WSGIHandler

from core.live.hub import Hub
from socialgraph.front.answers import Send, answer
from socialgraph.front.bodies import Body, Disconnected, Receive
from socialgraph.front.lines import EventStream, WebSocket
from socialgraph.front.paths import may_stream, pool_name
from socialgraph.front.streams import admit

# Each thread keeps a connection to PostgreSQL. Work that may take seconds has threads of its own,
# so that it queues behind its like, and never ahead of a reader.
THREADS = {"requests": 4, "uploads": 4, "images": 2, "exports": 1}
# Further ones wait in the front, so that no one address has every thread for uploads.
UPLOADS_PER_ADDRESS = 2


class Front:
    """An ASGI application round Django's WSGI handler."""

    def __init__(self, django: WSGIHandler) -> None:
        self._django = django
        self._pools = {name: ThreadPoolExecutor(size, name) for name, size in THREADS.items()}
        self._upload_turns = WeakValueDictionary[str, asyncio.Semaphore]()
        self._hub = Hub()

    async def __call__(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        if may_stream(scope["path"]) and scope.get("method", "GET") == "GET":
            await self._stream(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await self._request(scope, receive, send)

    async def _stream(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        pool, kind = (
            self._pools["requests"],
            WebSocket if scope["type"] == "websocket" else EventStream,
        )
        line = kind(self._hub, pool, receive, send)
        try:
            environ = _environ(scope) | {"CONTENT_LENGTH": "0"}
            if headers := await admit(self._django, environ, pool, line, send):
                environ.clear()  # The stream may last for days.
                await line.carry(headers)
        finally:
            line.leave()

    async def _request(self, scope: Mapping[str, Any], receive: Receive, send: Send) -> None:
        environ, name = _environ(scope), pool_name(scope["path"])
        if environ.get("CONTENT_LENGTH", "0") == "0" and "HTTP_TRANSFER_ENCODING" not in environ:
            await answer(self._django, environ, self._pools[name], receive, send)
            return
        with suppress(Disconnected), Body(environ) as body:
            await body.read(receive)
            if not body.is_upload:
                await answer(self._django, environ, self._pools[name], receive, send)
                return
            turns = asyncio.Semaphore(UPLOADS_PER_ADDRESS)
            async with self._upload_turns.setdefault(body.address, turns):
                await answer(self._django, environ, self._pools["uploads"], receive, send)


def _environ(scope: Mapping[str, Any]) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope.get("method", "GET"),
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
    }
    for name, value in scope["headers"]:
        # WSGI spells `-` as `_`, so such a header could pass for one that the proxy sets.
        if b"_" in name:
            continue
        key, text = name.decode().upper().replace("-", "_"), value.decode("latin-1")
        if key in ("CONTENT_TYPE", "CONTENT_LENGTH"):
            environ[key] = text
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += ("; " if key == "HTTP_COOKIE" else ",") + text
        else:
            environ[key] = text
    return environ
