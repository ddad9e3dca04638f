"""Opens a stream. Django answers its request like any other, and the view gives it a listener."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any
from urllib.parse import parse_qs

from django.core.handlers.wsgi import WSGIHandler

from core.live.listeners import LINE
from socialgraph.front.answers import Headers, Send, call
from socialgraph.front.lines import Line, WebSocket


async def admit(
    django: WSGIHandler, environ: dict[str, Any], pool: Executor, line: Line, send: Send
) -> Headers | None:
    """The headers with which the stream begins. Or else Django's answer has been sent."""
    environ |= {LINE: line}
    _read_as_http(environ, line)
    on_thread = asyncio.get_running_loop().run_in_executor
    response, headers, _hold = await on_thread(pool, call, django, environ)
    if line.listener and response.status_code == 200:
        return headers
    kind = "websocket.http" if line.is_websocket else "http"
    answer: list[Mapping[str, Any]] = [
        {"type": f"{kind}.response.start", "status": response.status_code, "headers": headers},
        {"type": f"{kind}.response.body", "body": response.content},
    ]
    for message in answer:
        await send(message)
    return None


def _read_as_http(environ: dict[str, Any], line: Line) -> None:
    """A browser can give a stream no header, so apps put the token in one of two other places."""
    token = parse_qs(environ["QUERY_STRING"]).get("access_token", [""])[0]
    if isinstance(line, WebSocket):
        offered = environ.get("HTTP_SEC_WEBSOCKET_PROTOCOL", "").partition(",")[0].strip()
        line.subprotocol, token = offered or None, token or offered
        for name in environ.keys() & {"wsgi.url_scheme", "HTTP_X_FORWARDED_PROTO"}:
            environ[name] = environ[name].replace("ws", "http")
    if token:
        environ.setdefault("HTTP_AUTHORIZATION", f"Bearer {token}")
