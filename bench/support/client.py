"""One kept-alive connection to the site on loopback. It imports nothing of the product."""

import json
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple

# The same for every server, so that the addresses in their answers are too.
HOST = "localhost"


def address(path: str) -> str:
    return path if path[0] == "/" else f"/api/v1/{path}"


class Answer(NamedTuple):
    status: int
    body: bytes
    total: str | None

    def json(self) -> Any:
        return json.loads(self.body)


class Client:
    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)

    def call(
        self, method: str, path: str, token: str = "", body: bytes | None = None, /, **headers: str
    ) -> Answer:
        headers |= {"Host": HOST, **({"Authorization": f"Bearer {token}"} if token else {})}
        headers |= {"Content-Type": "application/json"} if body else {}
        try:
            self._connection.request(method, address(path), body, headers)
            response = self._connection.getresponse()
            return Answer(response.status, response.read(), response.getheader("X-Total-Count"))
        except (OSError, HTTPException):
            self._connection.close()  # The next call opens another.
            raise
