"""A client with an open stream, between the front that carries it and the hub that feeds it."""

import json
from collections.abc import Callable, Hashable, Set
from datetime import datetime
from typing import NamedTuple, Protocol

from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.errors import Refused

# Where in a request's META the front puts its `Line`, on a path that may open a stream.
LINE = "socialgraph.line"


class Event(NamedTuple):
    name: str
    payload: str
    stream: tuple[str, ...] = ()

    def as_message(self) -> str:
        return json.dumps({"stream": self.stream, "event": self.name, "payload": self.payload})


class Listener:
    """A kind of client says what it listens to, and how it is told."""

    ends_at: datetime | None = None
    """When its token runs out, of which there is no news."""

    def __init__(self, line: "Line", account_id: int, is_admitted: Callable[[], bool]) -> None:
        self.line, self.account_id = line, account_id
        self.is_admitted = is_admitted
        """Whether its token or session is still good."""

    @property
    def subjects(self) -> Set[Hashable]:
        """What the hub finds it by, besides its account."""
        raise NotImplementedError

    def obey(self, message: str) -> str | None:
        """Act on what the client sent over its WebSocket, and give the reply, if there is one."""
        raise NotImplementedError


class Line(Protocol):
    """The connection to a client. Any thread may call these."""

    is_websocket: bool

    def open(self, listener: Listener, address: str | None) -> None:
        """Make a stream of it, once the view has answered. Raises `Refused`.

        It counts towards the limit of `address`, if one is given.
        """

    def send(self, event: Event) -> None: ...

    def close(self) -> None: ...


def line_of(request: HttpRequest) -> Line:
    """Raises `Refused`."""
    if (line := request.META.get(LINE)) is None:
        raise Refused(_("Streams need the site's own web server."))
    found: Line = line
    return found
