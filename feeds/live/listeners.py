"""An app is sent entities. A page is sent only what kind of thing has changed, and fetches that."""

import json
from collections.abc import Callable, Hashable, Sequence, Set
from itertools import groupby
from typing import Any, Literal

import msgspec
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from core.api.entities import Entity
from core.api.origins import Origin
from core.api.tokens import Token
from core.errors import Forbidden, Refused, TooMany
from core.live.listeners import Event, Line, Listener
from core.parameters import Parameters, first_fault
from core.web import rates
from feeds.live.parameters import SubscriptionParameters, WatchParameters
from feeds.live.streams import SCOPES, Stream, stream_of
from feeds.posts.entities import StatusEntity
from feeds.posts.selectors.loading import LoadedPost
from feeds.timelines.entities import status_in_home
from follows.lists.selectors import own_list

MOST_STREAMS = 100
PostEvent = Literal["update", "status.update", "delete"]
Change = Literal["bell", "feed", "messages", "people", "posts", "all"]


def post_subject(post_id: int) -> Hashable:
    return "post", post_id


def account_subject(account_id: int) -> Hashable:
    return "account", account_id


class Reader(Listener):
    TAKES: type[Parameters]
    streams: tuple[Stream, ...] = ()

    @property
    def subjects(self) -> Set[Hashable]:
        return {stream.subject for stream in self.streams if stream.subject}

    def show(self, event: PostEvent, post: LoadedPost, streams: Sequence[Stream]) -> None:
        raise NotImplementedError

    def withdraw(self, post_id: int, streams: Sequence[Stream]) -> None:
        raise NotImplementedError

    def obey(self, message: str) -> str | None:
        """A refusal has the shape of Mastodon's."""
        try:
            self._spend()
            return self._apply(self.TAKES.read(msgspec.json.decode(message, type=dict)))
        except (msgspec.DecodeError, RecursionError):
            error, status = _("A message must be a JSON object."), 400
        except ValidationError as fault:
            error, status = first_fault(fault.detail)[0], 400
        except Refused as refusal:
            error, status = str(refusal), refusal.status
        return json.dumps({"error": error, "status": status})

    def _apply(self, given: dict[str, Any]) -> str | None:
        raise NotImplementedError

    def _spend(self) -> None:
        rate = rates.Rate(f"messages:account:{self.account_id}", settings.SOCIALGRAPH_ACCOUNT_RATE)
        if (usage := rates.spend(rate)) and usage.left < 0:
            self.line.close()
            raise TooMany(_("Too many messages."))


class App(Reader):
    TAKES = SubscriptionParameters

    def __init__(
        self, line: Line, token: Token, is_admitted: Callable[[], bool], origin: Origin
    ) -> None:
        assert token.account_id
        super().__init__(line, token.account_id, is_admitted)
        self.token, self.origin = token, origin
        self.ends_at = token.expires_at if token.is_minted else None

    def subscribe(self, stream: Stream) -> None:
        """Raises `Refused`."""
        if not self.token.allows(scope := SCOPES[stream.name]):
            raise Forbidden(_("This needs a token with the scope %(scope)s."), scope=scope)
        if stream.name == "list":
            own_list(self.account_id, int(stream.argument))
        if stream in self.streams:
            return
        if len(self.streams) >= MOST_STREAMS:
            message = _("A connection can carry %(limit)d streams at most.")
            raise Refused(message, limit=MOST_STREAMS)
        self.streams += (stream,)

    def named(self, *names: str) -> list[Stream]:
        return [stream for stream in self.streams if stream.name in names]

    def send(self, event: str, what: Entity | int, streams: Sequence[Stream]) -> None:
        payload = msgspec.json.encode(what).decode()
        for stream in streams:
            self.line.send(Event(event, payload, stream.label))

    def show(self, event: PostEvent, post: LoadedPost, streams: Sequence[Stream]) -> None:
        if event == "delete":
            self.withdraw(post.id, streams)
            return
        for is_home, alike in groupby(streams, lambda stream: stream.name == "user"):
            entity = status_in_home if is_home else StatusEntity.of
            self.send(event, entity(post, self.origin), list(alike))

    def withdraw(self, post_id: int, streams: Sequence[Stream]) -> None:
        self.send("delete", post_id, streams)

    def _apply(self, given: dict[str, Any]) -> None:
        stream = stream_of(given)
        if given["type"] == "subscribe":
            self.subscribe(stream)
        else:
            self.streams = tuple(each for each in self.streams if each != stream)


class OpenPage(Reader):
    """`live.js` is the other half. Each of its messages says all that the page now shows."""

    TAKES = WatchParameters
    post_ids: tuple[int, ...] = ()
    profile_id = 0

    @property
    def subjects(self) -> Set[Hashable]:
        watched = {*map(post_subject, self.post_ids), account_subject(self.profile_id)}
        return super().subjects | watched

    def nudge(self, change: Change) -> None:
        self.line.send(Event("changed", change))

    def show(self, event: PostEvent, post: LoadedPost, streams: Sequence[Stream]) -> None:
        if event != "status.update":
            self.nudge("feed")

    def withdraw(self, post_id: int, streams: Sequence[Stream]) -> None:
        self.nudge("feed")

    def _apply(self, given: dict[str, Any]) -> str:
        self.streams = (stream_of(given),) if given.get("stream") else ()
        self.post_ids, self.profile_id = tuple(given["posts"]), given["profile"]
        return Event("changed", "all").as_message()  # Whatever it missed until now.
