"""One thread's connection to one server, under a key prefix that names the server as it runs now.

A server that restarts may come back from an old snapshot. In a cluster, a replica may take over
without the last writes, and a slot may come back with keys that nobody has deleted meanwhile. Each
of these changes the run id or the node's epoch, and so hides every key from before.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import hiredis
import redis
from django_redis import get_redis_connection

from core.redis.calls import Call

# Raise it when a set or list changes its meaning. A value's key follows its shape by itself.
LAYOUT = 3
PART_BYTES = 16 * 1024

_EPOCH = Call(["CLUSTER", "INFO"])
_pack: Callable[[Any], bytes] = hiredis.pack_command  # Its stub allows only one part.


class Changed(redis.RedisError):
    """The node's epoch has passed, so the calls went to keys that nobody reads any more."""


class Server:
    """One of django-redis's connections, used directly, since the prefix must be of this very one.

    Through redis-py's pipeline, a relationship's status is 19% slower in `bin/bench peers`.
    """

    def __init__(self, **address: str | int) -> None:
        """The one that `CACHE_URL` names, or another of its cluster, by host and port."""
        self._address = address
        self.connection = self.new_connection()
        self.prefix = ""
        self.epoch: int | None = None
        """Only a cluster's node has one."""

    def new_connection(self) -> Any:
        pool = get_redis_connection("redis").connection_pool
        return pool.connection_class(**{**pool.connection_kwargs, **self._address})

    def connect(self) -> None:
        if self.connection.is_connected:
            return
        self.connection.send_command("INFO", "server", "cluster")
        info = self.connection.read_response()
        self.prefix, self.epoch = f"{LAYOUT}-{_field(info, 'run_id')[:8]}:", None
        if b"cluster_enabled:1" in info:
            self.connection.send_command(*_EPOCH.head)
            self.epoch = _epoch(self.connection.read_response())
            self.prefix = f"{self.prefix[:-1]}-{self.epoch}:"

    def disconnect(self) -> None:
        self.connection.disconnect()

    def send(self, calls: Sequence[Call]) -> None:
        self.connect()
        checked = calls if self.epoch is None else [*calls, _EPOCH]
        self.connection.send_packed_command(_packed(checked, self.prefix))

    def receive(self, number: int) -> list[Any]:
        replies = [self.connection.read_response() for _ in range(number)]
        if self.epoch is not None and _epoch(self.connection.read_response()) != self.epoch:
            raise Changed("A slot or a primary has moved.")
        return replies

    def exchange(self, calls: Sequence[Call]) -> list[Any]:
        self.send(calls)
        return self.receive(len(calls))

    def primaries(self) -> list["Server"]:
        return [self]


@cache
def channel_name() -> str:
    """Unlike a key, a channel is shared by all of a server's databases, and so by their sites."""
    return f"news:{get_redis_connection('redis').connection_pool.connection_kwargs.get('db', 0)}"


def _packed(calls: Sequence[Call], prefix: str) -> Iterator[bytearray]:
    """In parts: the timeout is for each, and the server works on one while the next is packed."""
    part = bytearray()
    for head, keys, arguments, _ in calls:
        part += _pack((*head, *[prefix + key for key in keys], *arguments))
        if len(part) >= PART_BYTES:
            yield part
            part = bytearray()
    if part:
        yield part


def _epoch(info: bytes) -> int:
    return int(_field(info, "cluster_my_epoch"))


def _field(info: bytes, name: str) -> str:
    return str(re.findall(rf"\b{name}:(\w+)", info.decode())[0])
