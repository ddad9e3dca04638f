"""Carries a stream to its client. An idle one is a task that waits, and no more."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

from django.db import close_old_connections
from django.utils import timezone

from core.live.hub import Hub
from core.live.listeners import Event, Listener
from socialgraph.front.answers import Headers, Send
from socialgraph.front.bodies import Receive

# A client that has more than this waiting, behind its socket's buffers, is too slow.
MOST_WAITING_BYTES = 1024 * 1024
HEARTBEAT_SECONDS = 15
# "Try again later". The client then learns from the next handshake whether it may.
CLOSE_CODE = 1013
CLOSE_SECONDS = 1


class Line:
    """What the two kinds share. See `core.live.listeners.Line`."""

    is_websocket: bool

    def __init__(self, hub: Hub, pool: Executor, receive: Receive, send: Send) -> None:
        self._hub, self._pool, self._receive, self._send = hub, pool, receive, send
        self._loop = asyncio.get_running_loop()
        self.listener: Listener | None = None
        self._waiting: list[str] = []
        self._waiting_bytes = 0
        self._sender: asyncio.Task[None] | None = None
        self._end: asyncio.Timeout | None = None
        self._is_closed = False

    def open(self, listener: Listener, address: str | None) -> None:
        self.listener = listener
        self._hub.join(listener, address)

    def send(self, event: Event) -> None:
        self._loop.call_soon_threadsafe(self._put, self._text_of(event))

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._close)

    def leave(self) -> None:
        if self.listener:
            self._hub.audience.remove(self.listener)

    async def carry(self, headers: Headers) -> None:
        """Until either side ends it."""
        with suppress(OSError, TimeoutError):  # The client has gone, or does not read.
            await self._begin(headers)
            try:
                async with asyncio.timeout(
                    0 if self._is_closed else self._seconds_left()
                ) as self._end:
                    self._start_sending()
                    await self._listen()
                return
            except TimeoutError:
                self.leave()
            finally:
                self._is_closed = True
                if self._sender:
                    self._sender.cancel()
            async with asyncio.timeout(CLOSE_SECONDS):
                await self._send(self._last_message())

    def _seconds_left(self) -> float | None:
        ends_at = self.listener.ends_at if self.listener else None
        return (ends_at - timezone.now()).total_seconds() if ends_at else None

    def _put(self, text: str) -> None:
        self._waiting_bytes += len(text)
        if self._waiting_bytes > MOST_WAITING_BYTES:
            self._close()
        elif not self._is_closed:
            self._waiting.append(text)
            self._start_sending()

    def _close(self) -> None:
        if self._end and not self._is_closed:
            self._end.reschedule(0)
        self._is_closed = True
        self._waiting.clear()

    def _start_sending(self) -> None:
        if self._waiting and self._end and not self._sender:
            self._sender = self._loop.create_task(self._send_waiting())

    async def _send_waiting(self) -> None:
        with suppress(OSError):
            while self._waiting:
                await self._send(self._message(text := self._waiting.pop(0)))
                self._waiting_bytes -= len(text)
        self._sender = None

    def _text_of(self, event: Event) -> str:
        raise NotImplementedError

    def _message(self, text: str) -> Mapping[str, Any]:
        raise NotImplementedError

    def _last_message(self) -> Mapping[str, Any]:
        raise NotImplementedError

    async def _begin(self, headers: Headers) -> None:
        raise NotImplementedError

    async def _listen(self) -> None:
        """Return when the client has gone."""
        raise NotImplementedError


class WebSocket(Line):
    is_websocket = True
    subprotocol: str | None = None

    def _text_of(self, event: Event) -> str:
        return event.as_message()

    def _message(self, text: str) -> Mapping[str, Any]:
        return {"type": "websocket.send", "text": text}

    def _last_message(self) -> Mapping[str, Any]:
        return {"type": "websocket.close", "code": CLOSE_CODE}

    async def _begin(self, headers: Headers) -> None:
        await self._send({"type": "websocket.accept", "subprotocol": self.subprotocol})

    async def _listen(self) -> None:
        while (message := await self._receive())["type"] != "websocket.disconnect":
            if message["type"] == "websocket.receive":
                text = message.get("text") or ""
                if reply := await self._loop.run_in_executor(self._pool, self._obey, text):
                    self._put(reply)

    def _obey(self, text: str) -> str | None:
        assert self.listener
        try:
            reply = self.listener.obey(text)
        finally:
            close_old_connections()  # As after a request.
        self._hub.audience.update(self.listener)
        return reply


class EventStream(Line):
    is_websocket = False

    def _text_of(self, event: Event) -> str:
        return f"event: {event.name}\ndata: {event.payload}\n\n"

    def _message(self, text: str) -> Mapping[str, Any]:
        return {"type": "http.response.body", "body": text.encode(), "more_body": True}

    def _last_message(self) -> Mapping[str, Any]:
        return {"type": "http.response.body"}

    async def _begin(self, headers: Headers) -> None:
        kept = [each for each in headers if not each[0].lower().startswith(b"content-")]
        own = [
            (b"Content-Type", b"text/event-stream"),
            (b"Cache-Control", b"private, no-store"),
            (b"X-Accel-Buffering", b"no"),  # For nginx.
        ]
        await self._send({"type": "http.response.start", "status": 200, "headers": kept + own})
        await self._send(self._message(":)\n"))

    async def _listen(self) -> None:
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    if (await self._receive())["type"] == "http.disconnect":
                        return
            except TimeoutError:
                self._put(":thump\n")
