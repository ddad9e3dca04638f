"""A repost is a repeat if its original, or another repost, passed the rules the week before."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import timedelta
from functools import partial
from itertools import islice
from operator import neg

from core.db import sql
from feeds.posts.selectors.loading import LoadedPost, Posts
from feeds.posts.selectors.visibility import visible_posts
from feeds.timelines.history import Flood

REPEAT_WINDOW = timedelta(days=7)
# So many of a post's reposts are read, and so many more for each of the viewer's follows. Past
# that, it is quicker to ask each follow.
FEW_REPOSTS, MORE_FOR_A_FOLLOW = 500, 2
# So many repeats of one post in a round are taken for the start of many more.
FLOOD = 10

# IS TRUE has the authors hashed, where a join might read every post of theirs. ANY with ORDER BY
# holds the planner to the index by author.
_REPOSTS_BY_FOLLOWS = f"""
    WITH author (id) AS MATERIALIZED (
        SELECT followee_id FROM follow WHERE follower_id = %(me)s UNION ALL SELECT %(me)s
    ), original AS MATERIALIZED (
        SELECT id, reposts <= {FEW_REPOSTS} + {MORE_FOR_A_FOLLOW} * (SELECT count(*) FROM author)
        AS is_read FROM unnest(%(ids)s::bigint[], %(counts)s::bigint[]) AS asked (id, reposts)
    )
    SELECT original_id, id FROM (
        SELECT id, original_id, created_at FROM post
        WHERE original_id = ANY(ARRAY(SELECT id FROM original WHERE is_read))
        AND (author_id IN (SELECT id FROM author)) IS TRUE
        UNION ALL
        SELECT repost.* FROM original, author, LATERAL (
            SELECT id, original_id, created_at FROM post
            WHERE author_id = ANY(ARRAY[author.id]) AND original_id = original.id
            ORDER BY author_id LIMIT 1
        ) AS repost WHERE NOT is_read
    ) AS earlier WHERE id < %(below)s AND created_at >= %(since)s ORDER BY id DESC
"""


Test = Callable[[LoadedPost], bool]


def without_repeats(passes_rules: Test, floods: set[Flood] | None, posts: Posts) -> Posts:
    """The rule that leaves repeats out. Unlike the others, it fetches: the earlier reposts.

    It adds to `floods` what a page's next round should pass over, or thousands in a row would use
    up its budget.
    """
    repeats = partial(_repeats, passes_rules)
    kept = {id: post for id, post in posts.items() if not repeats(post, post.original)}
    reposts = [p for p in kept.values() if p.original and _reposts_of(p.original) > 1]
    waiting = earlier = _earlier_reposts(reposts)
    size = 1
    # Nearest first, and more each time: of thousands, the first is nearly always enough.
    while waiting:
        nearest = {id for ids in waiting.values() for id in ids[:size]}
        loaded = visible_posts(reposts[0].viewer_id, nearest)
        for id, earlier_ids in waiting.items():
            if any(repeats(posts[id], loaded.get(each)) for each in earlier_ids[:size]):
                del kept[id]
        waiting = {id: ids[size:] for id, ids in waiting.items() if id in kept and ids[size:]}
        size *= 4
    if floods is not None and len(posts) - len(kept) >= FLOOD:
        dropped = [post for id, post in posts.items() if id not in kept]
        floods.update(_floods(passes_rules, dropped, earlier))
    return kept


def _repeats(passes_rules: Test, repost: LoadedPost, earlier: LoadedPost | None) -> bool:
    return (
        earlier is not None
        and repost.row.created_at - earlier.row.created_at <= REPEAT_WINDOW
        and passes_rules(earlier)
    )


def _floods(
    passes_rules: Test, dropped: Collection[LoadedPost], earlier: Mapping[int, list[int]]
) -> Iterator[Flood]:
    """For each post that had many repeats, all the reposts that its earliest showing rules out."""
    times = Counter(post.original_or_self.id for post in dropped)
    for id, repost in {post.original_or_self.id: post for post in dropped}.items():
        if times[id] >= FLOOD:
            earliest = visible_posts(
                repost.viewer_id, earlier.get(repost.id, [])[: -FLOOD - 1 : -1]
            )
            ways = (repost.original_or_self, *earliest.values())
            for shown in islice(filter(partial(_repeats, passes_rules, repost), ways), 1):
                yield Flood(id, shown.id, shown.row.created_at + REPEAT_WINDOW)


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
        "ids": sql.id_array(originals),
        "counts": sql.id_array(originals.values()),
        "below": max(post.id for post in reposts),
        "since": min(post.row.created_at for post in reposts) - REPEAT_WINDOW,
    }
    found = defaultdict(list)
    for original_id, id in sql.rows(_REPOSTS_BY_FOLLOWS, parameters):
        found[original_id].append(id)
    earlier = ((post.id, found[post.original_or_self.id]) for post in reposts)
    return {id: ids[bisect(ids, -id, key=neg) :] for id, ids in earlier}
