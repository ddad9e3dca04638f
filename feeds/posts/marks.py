"""The one query of a page, for what no cache holds: the viewer's own likes, reposts and
bookmarks, and the earlier reposts of the same posts by those whom the viewer follows.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from feeds.posts.selectors import Entry, visible_entries, visible_entry
from socialgraph.core import shards, sql

REPEAT_WINDOW = timedelta(days=7)
# Up to this many reposts of a post are read. Past it, the viewer's follows are asked.
FEW_REPOSTS = 500

# Where most posts have one like or repost, the index by post looks as good as that by account, even
# for a viral one. ANY with ORDER BY holds the planner to the latter. Posts are asked about one by
# one, since before PostgreSQL 17 a second ANY would cost the index its order.
_OWN_MARKS = """
    SELECT '{kind}', asked, mark.id FROM unnest(%({kind})s::bigint[]) AS asked, LATERAL (
        SELECT id FROM {table} WHERE {owner} = ANY(ARRAY[%(me)s::bigint]) AND {post} = asked
        ORDER BY {owner} LIMIT 1
    ) AS mark
"""
_OWN = "UNION ALL".join(
    _OWN_MARKS.format(kind=kind, table=table, owner=owner, post=post)
    for kind, table, owner, post in (
        ("liked", "post_like", "account_id", "post_id"),
        ("reposted", "post", "author_id", "original_id"),
        ("bookmarked", "bookmark", "account_id", "post_id"),
    )
)
_RIVALS = """
    UNION ALL SELECT 'rivals', original_id, id FROM (
        WITH author (id) AS MATERIALIZED (
            SELECT followee_id FROM follow WHERE follower_id = %(me)s UNION ALL SELECT %(me)s
        )
        SELECT id, original_id, created_at FROM post
        WHERE original_id = ANY(%(few)s::bigint[]) AND (author_id = %(me)s OR {is_followed})
        UNION ALL
        SELECT repost.* FROM unnest(%(many)s::bigint[]) AS asked, author, LATERAL (
            SELECT id, original_id, created_at FROM post
            WHERE author_id = ANY(ARRAY[author.id]) AND original_id = asked
            ORDER BY author_id LIMIT 1
        ) AS repost WHERE cardinality(%(many)s::bigint[]) > 0
    ) AS rival WHERE id < %(below)s AND created_at >= %(since)s
"""
# OFFSET 0 holds the planner to the direction that is bounded.
_IS_FOLLOWED = """
    EXISTS (SELECT FROM follow WHERE follower_id = %(me)s AND followee_id = post.author_id OFFSET 0)
"""
_IS_FOLLOWED_ON_SHARDS = "author_id IN (SELECT id FROM author)"


class Marked(NamedTuple):
    entries: dict[int, Entry]
    rival_ids: Mapping[int, list[int]]
    """By the id of the post that they repeat."""


def mark(
    viewer_id: int | None, entries: Mapping[int, Entry], *, rivals_of: Collection[Entry] = ()
) -> Marked:
    """The counts tell which posts are worth asking about, so most pages ask about few or none."""
    posts = [entry.shown.post for entry in entries.values()]
    repeated = [entry.shown.post for entry in rivals_of]
    asked = {
        "liked": {post.id for post in posts if post.like_count},
        "reposted": {post.id for post in posts if post.repost_count},
        "bookmarked": {post.id for post in posts if post.was_bookmarked},
        "few": {post.id for post in repeated if 1 < post.repost_count <= FEW_REPOSTS},
        "many": {post.id for post in repeated if post.repost_count > FEW_REPOSTS},
    }
    if viewer_id is None or not any(asked.values()):
        return Marked(dict(entries), {})

    statement = _OWN
    parameters = {"me": viewer_id, **{name: sql.id_array(ids) for name, ids in asked.items()}}
    if asked["few"] or asked["many"]:
        is_followed = _IS_FOLLOWED_ON_SHARDS if shards.in_use() else _IS_FOLLOWED
        statement += _RIVALS.format(is_followed=is_followed)
        parameters["below"] = max(entry.post.id for entry in rivals_of)
        parameters["since"] = min(entry.post.created_at for entry in rivals_of) - REPEAT_WINDOW
    found: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
    for kind, post_id, id in sql.rows(statement, parameters):
        found[kind].setdefault(post_id, []).append(id)
    return Marked({id: _marked(entry, found) for id, entry in entries.items()}, found["rivals"])


def _marked(entry: Entry, found: Mapping[str, Collection[int]]) -> Entry:
    id = entry.shown.post.id
    return replace(
        entry,
        liked=id in found["liked"],
        reposted=id in found["reposted"],
        bookmarked=id in found["bookmarked"],
        original=entry.original and _marked(entry.original, found),
    )


def marked_entries(viewer_id: int | None, post_ids: Collection[int]) -> dict[int, Entry]:
    return mark(viewer_id, visible_entries(viewer_id, post_ids)).entries


def marked_entry(viewer_id: int | None, post_id: int) -> Entry:
    """Raises `NotFound`."""
    return mark(viewer_id, {post_id: visible_entry(viewer_id, post_id)}).entries[post_id]
