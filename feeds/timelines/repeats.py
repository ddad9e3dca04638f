"""A repost is a repeat if its original, or another repost of that, was shown the week before."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import timedelta

from core.db import sql
from feeds.posts.selectors.loading import LoadedPost, Posts
from feeds.posts.selectors.visibility import visible_posts

REPEAT_WINDOW = timedelta(days=7)
# Up to this many reposts of a post are read. Past it, each of the viewer's follows is asked.
FEW_REPOSTS = 500

# IS TRUE has the authors hashed, where a join might read every post of theirs. ANY with ORDER BY
# holds the planner to the index by author.
_REPOSTS_BY_FOLLOWS = """
    WITH author (id) AS MATERIALIZED (
        SELECT followee_id FROM follow WHERE follower_id = %(me)s UNION ALL SELECT %(me)s
    )
    SELECT original_id, id FROM (
        SELECT id, original_id, created_at FROM post
        WHERE original_id = ANY(%(few)s::bigint[])
        AND (author_id IN (SELECT id FROM author)) IS TRUE
        UNION ALL
        SELECT repost.* FROM unnest(%(many)s::bigint[]) AS asked, author, LATERAL (
            SELECT id, original_id, created_at FROM post
            WHERE author_id = ANY(ARRAY[author.id]) AND original_id = asked
            ORDER BY author_id LIMIT 1
        ) AS repost WHERE cardinality(%(many)s::bigint[]) > 0
    ) AS earlier WHERE id < %(below)s AND created_at >= %(since)s ORDER BY id DESC
"""


def without_repeats(passes_rules: Callable[[LoadedPost], bool], posts: Posts) -> Posts:
    """The rule that leaves repeats out. Unlike the others, it fetches: the earlier reposts."""

    def repeats(repost: LoadedPost, earlier: LoadedPost | None) -> bool:
        return (
            earlier is not None
            and repost.row.created_at - earlier.row.created_at <= REPEAT_WINDOW
            and passes_rules(earlier)
        )

    kept = {id: post for id, post in posts.items() if not repeats(post, post.original)}
    reposts = [p for p in kept.values() if p.original and _reposts_of(p.original) > 1]
    waiting, size = _earlier_reposts(reposts), 1
    # Nearest first, and more each time: of thousands, the first is nearly always enough.
    while waiting:
        nearest = {id for ids in waiting.values() for id in ids[:size]}
        loaded = visible_posts(reposts[0].viewer_id, nearest)
        for id, earlier_ids in waiting.items():
            if any(repeats(posts[id], loaded.get(each)) for each in earlier_ids[:size]):
                del kept[id]
        waiting = {id: ids[size:] for id, ids in waiting.items() if id in kept and ids[size:]}
        size *= 4
    return kept


def _reposts_of(post: LoadedPost) -> int:
    """With its relays, which its count leaves out."""
    return post.row.repost_count + len(post.row.topic_ids)


def _earlier_reposts(reposts: Collection[LoadedPost]) -> dict[int, list[int]]:
    """For each, the earlier reposts of its original by the viewer's follows, nearest first."""
    if not reposts:
        return {}
    originals = {p.original.id: p.original.row.repost_count for p in reposts if p.original}
    parameters = {
        "me": next(iter(reposts)).viewer_id,
        "few": sql.id_array(id for id, count in originals.items() if count <= FEW_REPOSTS),
        "many": sql.id_array(id for id, count in originals.items() if count > FEW_REPOSTS),
        "below": max(post.id for post in reposts),
        "since": min(post.row.created_at for post in reposts) - REPEAT_WINDOW,
    }
    found = defaultdict(list)
    for original_id, id in sql.rows(_REPOSTS_BY_FOLLOWS, parameters):
        found[original_id].append(id)
    return {
        post.id: [id for id in found[post.original_or_self.id] if id < post.id] for post in reposts
    }
