"""A checking client's stream. It may end at any fault, but while it is open it misses nothing."""

import json
import time
from contextlib import suppress

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

PATIENCE_SECONDS = 60


class Stream:
    def __init__(self, port: int, token: str) -> None:
        self._url = f"ws://127.0.0.1:{port}/api/v1/streaming?stream=user&access_token={token}"
        self._socket: ClientConnection | None = None

    def open(self) -> None:
        """Unless it is open, or the site has none just now."""
        with suppress(OSError, WebSocketException):
            self._socket = self._socket or connect(
                self._url, proxy=None, max_queue=None, legacy=True
            )

    def brings(self, post_id: int) -> bool | None:
        """Whether a post that was written since it opened comes. `None` if it has ended."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            while self._socket:
                message = json.loads(self._socket.recv(deadline - time.monotonic()))
                if message["event"] == "update" and json.loads(message["payload"])["id"] == str(
                    post_id
                ):
                    return True
        except TimeoutError:
            return False
        except WebSocketException:
            self._socket = None
        return None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
