"""Counts views in Redis, and moves them to SQL in batches.

Each page adds to one of several buckets, by its viewer, so a hot post's views fall on no one key.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from random import randrange
from uuid import uuid4

from django.db import transaction

from core.cache import trust
from core.db import sql
from core.redis import client
from core.redis.calls import COMMAND_SIZE, Call, Script
from feeds.models import ViewBucket
from feeds.posts.selectors.loading import LoadedPost

BUCKETS = 16
TTL_SECONDS = 8 * 24 * 60 * 60

_COUNT = Script("""
    for i = 2, #ARGV do redis.call('HINCRBY', KEYS[1], ARGV[i], '1') end
    redis.call('EXPIRE', KEYS[1], ARGV[1])
""")
_NOTE_VIEWER = Script(
    """
    for _, key in ipairs(KEYS) do
        if redis.call('PFADD', key, ARGV[1]) == 1 then redis.call('EXPIRE', key, ARGV[2]) end
    end
    """,
    per_key=0,
)
# A batch leaves its bucket under a name of its own, and stays until SQL is seen to hold that name.
# So a flush that dies at any point neither loses it nor counts it twice.
_TAKE_BATCH = Script("""
    local bucket, batch, stored, name, size, ttl = KEYS[1], KEYS[2], unpack(ARGV)
    if redis.call('HGET', batch, 'name') == stored then redis.call('UNLINK', batch) end
    if redis.call('EXISTS', batch) == 0 then
        local views = redis.call('HRANDFIELD', bucket, size, 'WITHVALUES')
        if #views == 0 then return {} end
        for i = 1, #views, 2 do redis.call('HDEL', bucket, views[i]) end
        redis.call('HSET', batch, 'name', name, unpack(views))
        redis.call('EXPIRE', batch, ttl)
    end
    return redis.call('HGETALL', batch)
""")
# Posts are locked in id order, as everywhere. The views of a deleted post are dropped.
_STORE = """
    WITH locked AS (
        SELECT id, views
        FROM unnest((SELECT %s::bigint[]), (SELECT %s::bigint[])) AS seen (id, views)
        JOIN post USING (id) ORDER BY id FOR UPDATE OF post
    ), counted AS (
        UPDATE post SET view_count = view_count + views FROM locked WHERE post.id = locked.id
        RETURNING author_id, views
    )
    INSERT INTO daily_figures AS figures (account_id, day, views)
    SELECT author_id, %s, sum(views) FROM counted GROUP BY author_id ORDER BY author_id
    ON CONFLICT (account_id, day) DO UPDATE SET views = figures.views + excluded.views
"""


def record_views(viewer_id: int | None, posts: Iterable[LoadedPost]) -> None:
    """Count a view of each, in one round trip.

    Reading one's own post or a message is no view, and a repost counts for its original.
    """
    rows = (post.original_or_self.row for post in posts)
    authors = {
        row.id: row.author_id for row in rows if row.author_id != viewer_id and not row.is_message
    }
    if not authors:
        return
    slot = viewer_id % BUCKETS if viewer_id else randrange(BUCKETS)
    calls = [_COUNT([bucket_key(slot)], TTL_SECONDS, *authors)]
    if viewer_id:
        calls.append(_NOTE_VIEWER(viewers_keys(set(authors.values())), viewer_id, TTL_SECONDS))
    trust.run(*calls)


def viewers_this_week(author_id: int) -> int | None:
    """An estimate of the signed-in ones, since Monday in UTC. `None` while the cache is down."""
    replies = trust.run(Call(["PFCOUNT"], viewers_keys([author_id])))
    return int(replies[0]) if replies else None


@transaction.atomic
def flush_views() -> bool:
    """Move a batch from each bucket to SQL, and say if more may wait. Raises `Unavailable`."""
    ViewBucket.objects.bulk_create(map(ViewBucket, range(BUCKETS)), ignore_conflicts=True)
    # Locked before Redis is asked, or a slow flush could store a batch that another has stored.
    buckets = list(ViewBucket.objects.select_for_update().order_by("pk"))
    views: Counter[int] = Counter()
    changed = []
    for bucket, reply in zip(buckets, client.run(*map(_take_batch, buckets)), strict=True):
        if batch := dict(zip(reply[::2], reply[1::2], strict=True)):
            bucket.last_batch = batch.pop(b"name").decode()
            changed.append(bucket)
            views.update({int(id): int(count) for id, count in batch.items()})
    if views:
        sql.execute(_STORE, [*sql.id_columns(views.items()), datetime.now(UTC).date()])
        ViewBucket.objects.bulk_update(changed, ["last_batch"])
    return len(views) >= COMMAND_SIZE


def bucket_key(slot: int) -> str:
    return f"views:{{{slot}}}"


def viewers_keys(author_ids: Iterable[int]) -> list[str]:
    year, week, _day = datetime.now(UTC).isocalendar()
    ending = f"{year}-{week:02}"
    return [f"viewers:{{{id}}}:{ending}" for id in author_ids]


def _take_batch(bucket: ViewBucket) -> Call:
    keys = [bucket_key(bucket.pk), f"{bucket_key(bucket.pk)}:batch"]
    return _TAKE_BATCH(keys, bucket.last_batch, uuid4().hex, COMMAND_SIZE, TTL_SECONDS)
