"""What a page needs that no cache holds, in one query: the viewer's own likes and reposts, and
the other reposts of the same posts by those whom the viewer follows.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from feeds.posts.selectors import Entry, visible_entries, visible_entry
from socialgraph.core import sql

# Up to this many reposts of a post are read. Past it, the viewer's follows are asked.
FEW_REPOSTS = 500

# OFFSET 0 holds the planner to the direction that is bounded.
_LOOK_UP = """
    SELECT 0, post_id FROM post_like
    WHERE account_id = %(me)s AND post_id = ANY(%(liked)s::bigint[])
    UNION ALL
    SELECT 1, original_id FROM post
    WHERE author_id = %(me)s AND original_id = ANY(%(reposted)s::bigint[])
"""
_RIVALS = """
    UNION ALL
    SELECT 2, id FROM post
    WHERE original_id = ANY(%(few)s::bigint[]) AND (author_id = %(me)s OR EXISTS (
        SELECT FROM follow WHERE follower_id = %(me)s AND followee_id = post.author_id OFFSET 0
    ))
    UNION ALL
    SELECT 2, repost.id FROM (
        SELECT followee_id FROM follow WHERE follower_id = %(me)s UNION ALL SELECT %(me)s
    ) AS author (id), LATERAL (
        SELECT id FROM post WHERE author_id = author.id AND original_id = ANY(%(many)s::bigint[])
        OFFSET 0
    ) AS repost WHERE cardinality(%(many)s::bigint[]) > 0
"""


class Marked(NamedTuple):
    entries: dict[int, Entry]
    rival_ids: set[int]


def mark(viewer_id: int | None, entries: Mapping[int, Entry], *, rivals: bool = False) -> Marked:
    """The counts tell which posts are worth asking about, so most pages ask about few or none."""
    posts = [entry.shown.post for entry in entries.values()]
    repeated = [e.original.post for e in entries.values() if rivals and e.original]
    asked = {
        "liked": [post.id for post in posts if post.like_count],
        "reposted": [post.id for post in posts if post.repost_count],
        "few": [post.id for post in repeated if 1 < post.repost_count <= FEW_REPOSTS],
        "many": [post.id for post in repeated if post.repost_count > FEW_REPOSTS],
    }
    if viewer_id is None or not any(asked.values()):
        return Marked(dict(entries), set())

    liked, reposted, rival_ids = found = set[int](), set[int](), set[int]()
    statement = _LOOK_UP + (_RIVALS if asked["few"] or asked["many"] else "")
    parameters = {name: sql.id_array(ids) for name, ids in asked.items()}
    for kind, id in sql.rows(statement, {"me": viewer_id, **parameters}):
        found[kind].add(id)

    def marked(entry: Entry) -> Entry:
        id, original = entry.shown.post.id, entry.original and marked(entry.original)
        return replace(entry, liked=id in liked, reposted=id in reposted, original=original)

    return Marked({id: marked(entry) for id, entry in entries.items()}, rival_ids)


def marked_entries(viewer_id: int | None, post_ids: Collection[int]) -> dict[int, Entry]:
    return mark(viewer_id, visible_entries(viewer_id, post_ids)).entries


def marked_entry(viewer_id: int | None, post_id: int) -> Entry:
    """Raises `NotFound`."""
    return mark(viewer_id, {post_id: visible_entry(viewer_id, post_id)}).entries[post_id]
