"""Invalidations that wait in the outbox.

A row lists keys and nothing else. Deleting a key is right whatever happened to it since, so anyone
may replay any row, at any time, in any order.
"""

from collections.abc import Sequence

from core.db import recovery, shards, sql
from core.models import Outbox, Queue
from core.outbox import news
from core.redis import client
from core.redis.calls import Call

# How long a process reads the cache before it looks for unapplied rows again.
TRUST_SECONDS = 1.0
KEYS_PER_ROW = 200
REPLAY_ROWS = 500

# Whoever else holds one of these rows is deleting it too: waiting could only deadlock.
_DELETE = """
    DELETE FROM outbox WHERE account_id = ANY(%(owners)s::bigint[]) AND id = ANY(ARRAY(
        SELECT id FROM outbox WHERE account_id = ANY(%(owners)s::bigint[])
        AND id = ANY((SELECT %(ids)s::bigint[])::bigint[]) FOR UPDATE SKIP LOCKED
    ))
"""


def pending_keys() -> set[str]:
    """The keys that committed writes have outdated, and may not have reached yet."""
    rows = Outbox.objects.filter(queue=Queue.CACHE).exclude(handler=news.NEWS)
    payloads = rows.values_list("payload", flat=True)
    return {key for keys in payloads.iterator() for key in keys}


def replay() -> bool:
    """Apply one batch of pending rows, and say if that was all. Raises `Unavailable`."""
    rows = list(Outbox.objects.filter(queue=Queue.CACHE).order_by("run_at", "pk")[:REPLAY_ROWS])
    if rows:
        recovery.recover()
        keys = {key for row in rows if row.handler != news.NEWS for key in row.payload}
        apply(rows, client.unlink(keys))
    return len(rows) < REPLAY_ROWS


def replay_all() -> None:
    while not replay():
        pass


def apply(rows: Sequence[Outbox], calls: Sequence[Call]) -> None:
    """Make the calls that these rows ask for, then publish their news, and then delete them."""
    client.run_in_turn(calls, news.publishing(rows))
    for some in shards.per_shard(rows, lambda row: row.account_id):
        owners, ids = sql.id_columns((row.account_id, row.pk) for row in some)
        sql.prepared(_DELETE, {"ids": ids, "owners": owners})
