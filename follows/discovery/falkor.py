"""The copy of the follows in FalkorDB. Every function that reaches it raises `Unavailable`.

Node n is account n. FalkorDB numbers nodes as they are made, and none is ever deleted, so there is
no index to keep, and its bulk loader takes account ids as they are. Node 0 describes the build,
which counts only while SQL holds its token.
"""

import logging
import struct
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec
import redis
from django.conf import settings
from falkordb import FalkorDB
from redis.backoff import NoBackoff
from redis.retry import Retry

from core import outbox
from follows.models import GraphBuild
from follows.signals import FollowKey

logger = logging.getLogger(__name__)

GRAPH = "socialgraph"
# How long a request waits for it, and how long a worker does.
READ_SECONDS, WRITE_SECONDS = 0.25, 10
# After a failure, readers leave it alone for this long.
REST_SECONDS = 2
NODES_AT_ONCE = 500_000

# As one JSON text, which is read many times faster than rows. An unfinished build gives no row.
_STEP = """
    UNWIND $ids AS n MATCH (a) WHERE id(a) = n WITH a MATCH (a){arrow}(b)
    WITH id(a) AS a, id(b) AS b LIMIT $limit
    WITH a, collect(b) AS ends WITH collect([a, ends]) AS steps
    MATCH (:Build {{token: $token, ready: true}}) RETURN toJSON(steps)
"""
_EACH_PAIR = """
    UNWIND $pairs AS pair WITH pair[0] AS one, pair[1] AS other
    MATCH (a) WHERE id(a) = one WITH a, other MATCH (b) WHERE id(b) = other WITH a, b
"""
_CLEAR_RANGE = """
    MATCH (a) WHERE id(a) > $after AND id(a) <= $last WITH a MATCH (a)-[f:FOLLOWS]->() DELETE f
"""
# GRAPH.BULK's header: the relationship's name, and that it has no properties.
_BULK_HEADER = b"FOLLOWS\0" + struct.pack("<I", 0)

_failed_at = float("-inf")


class Unavailable(outbox.Postponed):
    """The graph database did not answer, or holds no finished build."""


class Build(NamedTuple):
    token: str
    ready: bool


class FalkorGraph:
    def __init__(self) -> None:
        self._token = _recorded_token()

    def step(
        self, account_ids: Collection[int], *, limit: int, backwards: bool = False
    ) -> dict[int, list[int]]:
        query = _STEP.format(arrow="<-[:FOLLOWS]-" if backwards else "-[:FOLLOWS]->")
        # FalkorDB stops at ids that have no node yet. They are the highest, so they go last.
        for (steps,) in _read(query, ids=sorted(account_ids), limit=limit, token=self._token):
            return dict(msgspec.json.decode(steps))
        raise Unavailable("The graph is being built.")


def may_answer() -> bool:
    return bool(settings.GRAPH_URL) and time.monotonic() > _failed_at + REST_SECONDS


def current_build() -> Build | None:
    """One from before the server's start does not count: it may come from an old snapshot."""
    rows = _read(
        "MATCH (b:Build {token: $token, server: $server}) RETURN b.token, b.ready",
        token=_recorded_token(),
        server=_run_id(),
        seconds=WRITE_SECONDS,
    )
    return Build(*rows[0]) if rows else None


def begin_build() -> str:
    """Empty the graph, and return the new build's token."""
    token = uuid4().hex
    with _server(WRITE_SECONDS) as server:
        server.execute_command("UNLINK", GRAPH)
    _write("CREATE (:Build {token: $token, server: $id, ready: false})", token=token, id=_run_id())
    forget_build()
    GraphBuild.objects.create(token=token)
    return token


def finish_build(token: str) -> None:
    _write("MATCH (b:Build {token: $token}) SET b.ready = true", token=token)


def forget_build() -> None:
    """Have no process use the present build again. It needs only SQL, and so works while off."""
    GraphBuild.objects.all().delete()


def node_count() -> int:
    return int(_write("MATCH (n) RETURN count(n)")[0][0])


def add_nodes(number: int) -> None:
    for made in range(0, number, NODES_AT_ONCE):
        _write("UNWIND range(1, $number) AS n CREATE ()", number=min(number - made, NODES_AT_ONCE))


def replace_pairs(pairs: Collection[FollowKey], *, present: Collection[FollowKey]) -> None:
    _write(_EACH_PAIR + "MATCH (a)-[f:FOLLOWS]->(b) DELETE f", pairs=list(pairs))
    _write(_EACH_PAIR + "CREATE (a)-[:FOLLOWS]->(b)", pairs=list(present))


def replace_range(after: int, last: int, follows: Collection[FollowKey]) -> None:
    """Make these the only follows of the accounts above `after`, up to `last`."""
    _write(_CLEAR_RANGE, after=after, last=last)
    if follows and node_count():  # The loader does not check that the nodes are still there.
        edges = _BULK_HEADER + b"".join(struct.pack("<QQ", *key) for key in follows)
        with _server(WRITE_SECONDS) as server:
            server.execute_command("GRAPH.BULK", GRAPH, 0, len(follows), 0, 1, edges)


def _recorded_token() -> str:
    return GraphBuild.objects.values_list("token", flat=True).first() or ""


def _run_id() -> str:
    with _server(WRITE_SECONDS) as server:
        return str(server.connection.info("server")["run_id"])


def _read(query: str, *, seconds: float = READ_SECONDS, **parameters: object) -> list[list[Any]]:
    with _server(seconds) as server:
        try:
            return list(server.select_graph(GRAPH).ro_query(query, parameters).result_set)
        except redis.ResponseError as error:
            if "empty key" in str(error):
                return []
            raise


def _write(query: str, **parameters: object) -> list[list[Any]]:
    with _server(WRITE_SECONDS) as server:
        return list(server.select_graph(GRAPH).query(query, parameters).result_set or [])


@contextmanager
def _server(seconds: float) -> Iterator[Any]:
    global _failed_at
    try:
        yield _connect(settings.GRAPH_URL, seconds)
    except redis.RedisError as error:
        _failed_at = time.monotonic()
        logger.warning("The graph database failed: %.200s", error)
        raise Unavailable(f"The graph database is not available: {error}") from error


@cache
def _connect(url: str, seconds: float) -> Any:
    patience = {"socket_connect_timeout": READ_SECONDS, "socket_timeout": seconds}
    return FalkorDB.from_url(url, retry=Retry(NoBackoff(), 0), protocol=2, **patience)
