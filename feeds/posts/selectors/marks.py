"""The last stage of a read: the viewer's own likes, reposts and bookmarks, which no cache holds."""

from collections.abc import Sequence, Set

from msgspec.structs import replace

from core.db import sql
from feeds.posts.cache import CachedPost
from feeds.posts.selectors.loading import LoadedPost, Posts

# Where most posts have one like or repost, the index by post looks as good as that by account, even
# for a viral one. ANY with ORDER BY holds the planner to the latter. Posts are asked about one by
# one, since before PostgreSQL 17 a second ANY would cost the index its order.
_OWN_MARKS = """
    SELECT '{kind}', asked FROM unnest(%({kind})s::bigint[]) AS asked, LATERAL (
        SELECT id FROM {table} WHERE {owner} = ANY(ARRAY[%(me)s::bigint]) AND {post} = asked
        ORDER BY {owner} LIMIT 1
    ) AS mark
"""
_MARKS_ON_ONE = """
    SELECT '{kind}', viewer FROM unnest(%({kind})s::bigint[]) AS viewer, LATERAL (
        SELECT id FROM {table} WHERE {owner} = ANY(ARRAY[viewer]) AND {post} = %(post)s
        ORDER BY {owner} LIMIT 1
    ) AS mark
"""
_OWN, _ON_ONE = (
    "UNION ALL".join(
        statement.format(kind=kind, table=table, owner=owner, post=post)
        for kind, table, owner, post in (
            ("liked", "post_like", "account_id", "post_id"),
            ("reposted", "post", "author_id", "original_id"),
            ("bookmarked", "bookmark", "account_id", "post_id"),
        )
    )
    for statement in (_OWN_MARKS, _MARKS_ON_ONE)
)


def present(viewer_id: int | None, posts: Posts) -> Posts:
    """These posts as a page or the API shows them: with the viewer's marks, by one query at most.

    The counts tell which posts are worth asking about, so most pages ask about few or none.
    """
    asked = _worth_asking([post.original_or_self.row for post in posts.values()])
    if viewer_id is None or not any(asked.values()):
        return posts
    parameters = {"me": viewer_id, **{kind: sql.id_array(ids) for kind, ids in asked.items()}}
    marks = set(sql.rows(_OWN, parameters))
    return {id: _marked(post, marks) for id, post in posts.items()}


def present_to_each(copies: Sequence[LoadedPost]) -> Sequence[LoadedPost]:
    """The same for one post, which each of many viewers has loaded."""
    asked = _worth_asking([post.original_or_self.row for post in copies[:1]])
    if not any(asked.values()):
        return copies
    id, viewer_ids = copies[0].original_or_self.id, [post.viewer_id or 0 for post in copies]
    parameters = {kind: sql.id_array(viewer_ids if ids else []) for kind, ids in asked.items()}
    marks = set(sql.rows(_ON_ONE, {"post": id, **parameters}))
    return [
        _marked(post, {(kind, id) for kind in asked if (kind, post.viewer_id) in marks})
        for post in copies
    ]


def _worth_asking(rows: Sequence[CachedPost]) -> dict[str, set[int]]:
    return {
        "liked": {row.id for row in rows if row.like_count},
        "reposted": {row.id for row in rows if row.repost_count},
        "bookmarked": {row.id for row in rows if row.was_bookmarked},
    }


def _marked(post: LoadedPost, marks: Set[tuple[str, int]]) -> LoadedPost:
    id = post.original_or_self.id
    return replace(
        post,
        liked=("liked", id) in marks,
        reposted=("reposted", id) in marks,
        bookmarked=("bookmarked", id) in marks,
        original=post.original and _marked(post.original, marks),
    )
