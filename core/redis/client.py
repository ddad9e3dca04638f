"""The one Redis client: batches of calls, to a server or to a cluster."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import redis
from redis.exceptions import MovedError

from core.batches import batched
from core.breakers import Breaker
from core.redis.calls import COMMAND_SIZE, Call
from core.redis.cluster import Cluster
from core.redis.servers import Changed, Server

logger = logging.getLogger(__name__)

T = TypeVar("T")

# A scan's position holds the place of the server that it has reached, below this.
MOST_SERVERS = 1_024

_own = threading.local()
_failed_at = float("-inf")


class Unavailable(Exception):
    """The cache did not answer, so the calls may or may not have run."""


def run(*calls: Call) -> list[Any]:
    """Send calls in one round trip. Raises `Unavailable`.

    After a lost connection they may run twice, so only what is approximate may count.
    """
    return _ask(lambda cache: cache.exchange(calls))


def run_in_turn(first: Sequence[Call], second: Sequence[Call]) -> None:
    """The second only after the first, which takes a cluster two trips. Raises `Unavailable`."""
    for calls in (first, second) if may_be_cluster() else ([*first, *second],):
        if calls:
            run(*calls)


def may_be_cluster() -> bool:
    """Whether a call's keys must share a hash tag. A thread knows only once it has connected."""
    cache = getattr(_own, "cache", None)
    return not (isinstance(cache, Server) and cache.prefix)


def unlink(keys: Iterable[str]) -> list[Call]:
    return [Call(["UNLINK"], batch, per_key=0) for batch in batched(keys, COMMAND_SIZE)]


def scan(position: int) -> tuple[int, list[str]]:
    """One step through all keys. The position starts at 0, and is 0 again at the end."""
    reached, place = divmod(position, MOST_SERVERS)

    def step(cache: Server | Cluster) -> tuple[int, list[bytes]]:
        servers = cache.primaries()
        call = Call(["SCAN", reached, "MATCH"], ["*"], ["COUNT", COMMAND_SIZE])
        [(further, keys)] = servers[place % len(servers)].exchange([call])
        if int(further):
            return int(further) * MOST_SERVERS + place, keys
        return (place + 1 if place + 1 < len(servers) else 0), keys

    position, keys = _ask(step)
    return position, [key.decode(errors="replace").partition(":")[2] for key in keys]


def lookups() -> tuple[int, int]:
    """How many keys the servers have found since they started, and how many they have missed."""
    call = Call(["INFO", "stats"])
    stats = b"".join(_ask(lambda cache: [each.exchange([call])[0] for each in cache.primaries()]))
    hits, misses = (re.findall(rb"keyspace_%b:([0-9]+)" % n, stats) for n in (b"hits", b"misses"))
    return sum(map(int, hits)), sum(map(int, misses))


def spare_connection() -> Any:
    """One more, to the server that takes the calls which have no key. Raises `Unavailable`."""
    return _ask(lambda cache: cache.primaries()[0].new_connection())


def has_failed_since(moment: float) -> bool:
    return _failed_at >= moment


def _ask(work: Callable[[Server | Cluster], T]) -> T:
    global _failed_at
    if _breaker.is_open:
        raise Unavailable("The cache is not available: it does not answer.")
    started_at = time.monotonic()
    try:
        try:
            return _try(work)
        except (redis.ConnectionError, MovedError, Changed):  # What it knew may just be old.
            return _try(work)
    except redis.RedisError as error:
        _failed_at = time.monotonic()
        _breaker.note_failure(started_at)
        logger.warning("The cache failed: %.200s", error)
        raise Unavailable(f"The cache is not available: {error}") from error


def _try(work: Callable[[Server | Cluster], T]) -> T:
    """Each thread has its own connections, which a forked child does not take over."""
    if getattr(_own, "pid", None) != os.getpid():
        _own.cache, _own.pid = Server(), os.getpid()
    try:
        _own.cache.connect()
        if isinstance(_own.cache, Server) and _own.cache.epoch is not None:
            _own.cache = Cluster(_own.cache)
        return work(_own.cache)
    except BaseException:
        _own.cache.disconnect()  # Replies that were not read must not reach the next caller.
        raise


def _ping() -> None:
    _try(lambda cache: [each.exchange([Call(["PING"])]) for each in cache.primaries()])


_breaker = Breaker(_ping)
