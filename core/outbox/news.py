"""News: what a write tells every web process, once the cache is true again.

It waits in the outbox beside the write's invalidations, so it is published even if the writer
dies, and may be published twice.
"""

import time
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from core.batches import batched
from core.models import Outbox, Queue
from core.redis import channel
from core.redis.calls import Call

# In the place of a handler, it sets these rows apart from the invalidations.
NEWS = "news"
PER_ROW = 200


class News(msgspec.Struct, frozen=True, array_like=True, tag=True):
    """It says where to look. What a listener is then sent is read, and judged, afresh."""


class Gap(News, frozen=True):
    """More has changed than news could tell. Every stream ends, and its client catches up."""


class Message(msgspec.Struct, array_like=True):
    written_at_ns: int
    items: list[list[Any]]
    """Each is a `News`, which begins with the name of its class."""


def rows_for(account_id: int, news: Iterable[News]) -> Iterator[Outbox]:
    for batch in batched(dict.fromkeys(map(msgspec.json.encode, news)), PER_ROW):
        payload = [time.time_ns(), [msgspec.json.decode(each) for each in batch]]
        yield Outbox(account_id=account_id, queue=Queue.CACHE, handler=NEWS, payload=payload)


def publishing(rows: Iterable[Outbox]) -> list[Call]:
    """A replay's message has the same bytes, though PostgreSQL puts keys in its own order."""
    payloads = (row.payload for row in rows if row.handler == NEWS)
    return [channel.publish(msgspec.json.encode(each, order="sorted")) for each in payloads]
