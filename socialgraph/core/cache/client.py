"""The one Redis client: batches of calls, under a key prefix that names the running server."""

import logging
import os
import re
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any, NamedTuple

import hiredis
import redis
from django_redis import get_redis_connection

from socialgraph.core.batches import batched

logger = logging.getLogger(__name__)

# Lua's `unpack` fails near 8,000 values, and one long command holds up every other client.
COMMAND_SIZE = 500


class Unavailable(Exception):
    """The cache did not answer, so the calls may or may not have run."""


class Call(NamedTuple):
    """A command, split so that its keys can be given the prefix."""

    head: Sequence[str | int]
    keys: Sequence[str] = ()
    arguments: Sequence[str | bytes | int] = ()


class Script:
    """Lua, for steps that must not be interleaved. Sent whole, so a new server needs no set-up."""

    def __init__(self, source: str) -> None:
        self.source = dedent(source).strip()

    def __call__(self, keys: Sequence[str], *arguments: str | bytes | int) -> Call:
        return Call(("EVAL", self.source, len(keys)), keys, arguments)


@dataclass
class _Server:
    # A restarted server may have come back from an old snapshot. Its new run id hides those keys.
    prefix: str = ""
    failed_at: float = float("-inf")


_server = _Server()
_own = threading.local()
_pack: Callable[[Any], bytes] = hiredis.pack_command  # Its stub allows only one part.


def run(*calls: Call) -> list[Any]:
    """Send calls, each safe to repeat, in one round trip. Raises `Unavailable`."""
    try:
        try:
            return _exchange(calls)
        except redis.ConnectionError:  # The server may have closed it while it was idle.
            return _exchange(calls)
    except redis.RedisError as error:
        _server.failed_at = time.monotonic()
        logger.warning("The cache failed: %.200s", error)
        raise Unavailable(f"The cache is not available: {error}") from error


def _exchange(calls: Sequence[Call]) -> list[Any]:
    """On the connection itself: redis-py's pool and pipeline cost more than the server's work."""
    connection = _connection()
    try:
        if not connection.is_connected:
            connection.connect()  # This sets the prefix, so it comes first.
        prefix = _server.prefix
        commands = [
            _pack((*head, *[prefix + key for key in keys], *arguments))
            for head, keys, arguments in calls
        ]
        # In parts, since the timeout is for each one.
        parts = range(0, len(commands), COMMAND_SIZE)
        connection.send_packed_command([b"".join(commands[n : n + COMMAND_SIZE]) for n in parts])
        return [connection.read_response() for _ in calls]
    except BaseException:
        connection.disconnect()  # Replies that were not read must not reach the next caller.
        raise


def unlink(keys: Iterable[str]) -> list[Call]:
    return [Call(["UNLINK"], batch) for batch in batched(keys, COMMAND_SIZE)]


def scan(cursor: int) -> tuple[int, list[str]]:
    """One step through all keys. The cursor starts at 0, and is 0 again at the end."""
    [(cursor, keys)] = run(Call(["SCAN", cursor, "MATCH"], ["*"], ["COUNT", COMMAND_SIZE]))
    return int(cursor), [key.decode(errors="replace").removeprefix(_server.prefix) for key in keys]


def hit_rate() -> float | None:
    """Of the keys looked up since the server started, the share that it had."""
    [stats] = run(Call(["INFO", "stats"]))
    hits, misses = map(int, re.findall(rb"keyspace_(?:hits|misses):([0-9]+)", stats))
    return hits / (hits + misses) if hits + misses else None


def has_failed_since(moment: float) -> bool:
    return _server.failed_at >= moment


class WatchfulPool(redis.ConnectionPool):
    """Its connections identify the server each time that they connect."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, redis_connect_func=self._greet)

    @staticmethod
    def _greet(connection: Any) -> None:
        connection.on_connect()
        connection.send_command("INFO", "server")
        _server.prefix = connection.read_response().partition(b"run_id:")[2][:8].decode() + ":"


def _connection() -> Any:
    """Each thread has its own, which a forked child does not take over."""
    if getattr(_own, "pid", None) != os.getpid():
        pool = get_redis_connection("redis").connection_pool
        _own.connection, _own.pid = pool.connection_class(**pool.connection_kwargs), os.getpid()
    return _own.connection
