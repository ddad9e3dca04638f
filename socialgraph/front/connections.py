"""Uvicorn's HTTP, with what it leaves to a proxy. A site here may have none."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from socialgraph.front.paths import may_stream

HEAD_SECONDS = 30
LARGEST_HEAD = 128 * 1024


class Connection(HttpToolsProtocol):
    """A request's line and headers have limits of time and size."""

    _head_bytes = 0
    _head_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._head_bytes += len(data)
        if self.cycle is None or self.cycle.response_complete:
            self._await_head()
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self.send_400_response("The request is malformed.")
        except httptools.HttpParserUpgrade as upgrade:
            if self._should_upgrade():
                self.handle_websocket_upgrade()
            else:
                self._read_again(body=data[upgrade.args[0] :])
        else:
            if self._head_bytes > LARGEST_HEAD:
                self.send_400_response(f"The request's headers are over {LARGEST_HEAD} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        self._stop_timer()
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def handle_websocket_upgrade(self) -> None:
        super().on_headers_complete()
        super().handle_websocket_upgrade()

    def shutdown(self) -> None:
        """An event stream would never finish."""
        if self.cycle and may_stream(self.cycle.scope["path"]):
            self.transport.close()
        else:
            super().shutdown()

    def _read_again(self, *, body: bytes) -> None:
        """Java's client offers HTTP/2 with each request, and the parser would drop the body."""
        method = self.parser.get_method()
        if method == b"CONNECT":
            self.send_400_response("This is no proxy.")
            return
        headers = b"".join(b"%b: %b\r\n" % each for each in self.headers if each[0] != b"upgrade")
        self.parser = httptools.HttpRequestParser(self)
        self.data_received(b"%b %b HTTP/1.1\r\n%b\r\n%b" % (method, self.url, headers, body))

    def _await_head(self) -> None:
        self._head_timer = self._head_timer or self.loop.call_later(
            HEAD_SECONDS, self.transport.close
        )

    def _stop_timer(self) -> None:
        if self._head_timer:
            self._head_timer.cancel()
            self._head_timer = None
