"""Clients of a real server's streams."""

import json
from contextlib import ExitStack, suppress
from itertools import count
from urllib.parse import urlencode

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from accounts.auth.tokens import issue_token
from core import outbox
from socialgraph.community.announcements.live import AnnouncementChanged

PATIENCE_SECONDS = 20
_marks = count(10**12)


def socket_to(site, path="/api/v1/streaming", **options):
    return connect(
        site.replace("http", "ws") + path, proxy=None, max_queue=None, legacy=True, **options
    )


class Listener:
    """An app's WebSocket. By the `user` stream, always on, it knows that all has come."""

    def __init__(self, site, user, *streams, token=None):
        self.token = token or issue_token(account_id=user.id)
        query = urlencode({"access_token": self.token, "stream": "user"})
        self.socket = socket_to(site, f"/api/v1/streaming?{query}")
        for stream in streams:
            assert self.ask("subscribe", stream) is None

    def ask(self, verb, stream):
        """Gives the refusal, if there is one. A stream is such as `public`, or `list list=7`."""
        name, _, argument = stream.partition(" ")
        given = dict([argument.split("=")] if argument else [])
        self.socket.send(json.dumps({"type": verb, "stream": name, **given}))
        self.socket.send("[]")  # Only a refusal is answered, so this shows that the first is done.
        first = self.receive()
        return None if "JSON object" in first["error"] else self.receive() and first

    def receive(self):
        return json.loads(self.socket.recv(PATIENCE_SECONDS))

    def heard(self, mark=None):
        """All since the last call, as (stream, event, payload)."""
        mark, events = mark or leave_mark(), []
        while (message := self.receive())["payload"] != str(mark):
            if message["event"] != "announcement.delete" or int(message["payload"]) < 10**12:
                stream = " ".join(message["stream"])
                events.append((stream, message["event"], json.loads(message["payload"])))
        return events

    def ids(self):
        """The same, with each payload's id."""
        return [
            (stream, event, int(what["id"] if isinstance(what, dict) else what))
            for stream, event, what in self.heard()
        ]


def leave_mark():
    """News is judged in order, so all that was written before this reaches a listener first."""
    with outbox.atomic(outbox.SITE):
        outbox.spread(AnnouncementChanged(mark := next(_marks)))
    return mark


def until_closed(socket):
    """The messages that still come."""
    messages = []
    with suppress(ConnectionClosed):
        while True:
            messages.append(socket.recv(PATIENCE_SECONDS))
    return messages


@pytest.fixture
def listen(site):
    with ExitStack() as stack:

        def listen(user, *streams, at=site, **options):
            listener = Listener(at, user, *streams, **options)
            stack.enter_context(listener.socket)
            return listener

        yield listen
