"""A viewer's own likes, reposts, bookmarks and muted threads.

The rows tell which posts are worth asking about, so most pages ask about few or none.
"""

from collections.abc import Sequence

from core.db import sql
from feeds.posts.cache import CachedPost

# Where most posts have one like or repost, the index by post looks as good as that by account, even
# for a viral one. ANY with ORDER BY holds the planner to the latter. Posts are asked about one by
# one, since before PostgreSQL 17 a second ANY would cost the index its order.
_OWN_MARKS = """
    SELECT '{kind}', asked FROM unnest(%({kind})s::bigint[]) AS asked, LATERAL (
        SELECT id FROM {table} WHERE {owner} = ANY(ARRAY[%(me)s::bigint]) AND {post} = asked
        AND {condition} ORDER BY {owner} LIMIT 1
    ) AS mark
"""
_MARKS_ON_ONE = """
    SELECT '{kind}', viewer FROM unnest(%({kind})s::bigint[]) AS viewer, LATERAL (
        SELECT id FROM {table} WHERE {owner} = ANY(ARRAY[viewer]) AND {post} = %({kind}_id)s
        AND {condition} ORDER BY {owner} LIMIT 1
    ) AS mark
"""
_OWN, _ON_ONE = (
    "UNION ALL".join(
        statement.format(kind=kind, table=table, owner=owner, post=post, condition=condition)
        for kind, table, owner, post, condition in (
            ("liked", "post_like", "account_id", "post_id", "true"),
            ("reposted", "post", "author_id", "original_id", "NOT is_relay"),
            ("bookmarked", "bookmark", "account_id", "post_id", "true"),
            ("muted", "thread_mute", "account_id", "thread_id", "true"),
        )
    )
    for statement in (_OWN_MARKS, _MARKS_ON_ONE)
)


Marks = set[tuple[str, int]]
"""Each is its kind, and the id of its post or thread."""


def marks_of(viewer_id: int, rows: Sequence[CachedPost]) -> Marks:
    if not any((asked := _worth_asking(rows)).values()):
        return set()
    parameters = {kind: sql.id_array(ids) for kind, ids in asked.items()}
    return set(sql.rows(_OWN, {"me": viewer_id, **parameters}))


def marks_of_each(viewer_ids: Sequence[int], rows: Sequence[CachedPost]) -> dict[int, Marks]:
    """The same the other way round: for many viewers, by a query for each of a few posts."""
    found: dict[int, Marks] = {id: set() for id in viewer_ids}
    for row in rows:
        ids = {kind: min(ids, default=0) for kind, ids in _worth_asking([row]).items()}
        asked = {kind: sql.id_array(viewer_ids if id else []) for kind, id in ids.items()}
        parameters = asked | {f"{kind}_id": id for kind, id in ids.items()}
        for kind, viewer_id in sql.rows(_ON_ONE, parameters) if any(ids.values()) else ():
            found[viewer_id].add((kind, ids[kind]))
    return found


def _worth_asking(rows: Sequence[CachedPost]) -> dict[str, set[int]]:
    return {
        "liked": {row.id for row in rows if row.like_count},
        "reposted": {row.id for row in rows if row.repost_count},
        "bookmarked": {row.id for row in rows if row.was_bookmarked},
        "muted": {row.thread for row in rows if row.thread_id or row.was_muted},
    }
