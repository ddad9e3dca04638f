"""A post's thread: what stands above it and below it.

A deleted post leaves its place, so what was below it stays there. A reply by an account that its
parent's author blocks leaves the thread, and is the top of one of its own. A message is in it only
for its members' apps, so that it leaves no trace for anyone else.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple, Self

from django.db.models import Exists, OuterRef

from core.db import sql
from feeds.models import IS_NO_MESSAGE_SQL
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import read_posts
from follows.models import Block

MAX_ANCESTORS = 100
MAX_DESCENDANTS = 500
HAS_LEFT_THREAD = Exists(
    Block.objects.filter(account_id=OuterRef("parent_author_id"), target_id=OuterRef("author_id"))
)
IS_IN_THREAD_SQL = """NOT EXISTS (
    SELECT FROM block WHERE account_id = parent_author_id AND target_id = author_id OFFSET 0
)"""
_REPLIES_SINCE = f"""
    SELECT reply.id FROM unnest(%s::bigint[]) AS parent (id), LATERAL (
        SELECT id FROM post
        WHERE parent_id = ANY(ARRAY[parent.id]) AND id > %s AND {IS_IN_THREAD_SQL}
        AND {IS_NO_MESSAGE_SQL}
        ORDER BY parent_id, id LIMIT 100
    ) AS reply ORDER BY reply.id LIMIT 100
"""
_IS_AFTER = "id > CASE WHEN below.id = %(id)s THEN %(after)s::bigint ELSE 0 END"
_IS_FOR_MEMBER = f"""(
    {IS_NO_MESSAGE_SQL} OR %(member_id)s::bigint IN (author_id, parent_author_id)
    OR %(member_id)s::bigint IN (SELECT value::bigint FROM jsonb_each_text(mentions))
)"""
# Each row is an id, its parent's, and whether it is deleted. PostgreSQL works a recursive query out
# only as far as its LIMIT asks. `above` begins with a seed and with the post itself.
_THREAD = f"""
    WITH RECURSIVE above (id, parent_id, is_deleted) AS (
        SELECT 0::bigint, %(id)s::bigint, false
        UNION ALL
        SELECT above.parent_id, coalesce(living.parent_id, gone.parent_id), living.id IS NULL
        FROM above LEFT JOIN LATERAL (
            SELECT id, CASE WHEN {IS_IN_THREAD_SQL} THEN parent_id END AS parent_id
            FROM post WHERE id = above.parent_id OFFSET 0
        ) AS living ON true LEFT JOIN LATERAL (
            SELECT parent_id FROM deleted_reply WHERE id = above.parent_id OFFSET 0
        ) AS gone ON true
        WHERE above.parent_id IS NOT NULL
    ), below (id, parent_id, is_deleted) AS (
        SELECT %(id)s::bigint, NULL::bigint, false
        UNION ALL SELECT reply.* FROM below, LATERAL ((
            SELECT id, parent_id, false FROM post
            WHERE parent_id = ANY(ARRAY[below.id]) AND {IS_IN_THREAD_SQL} AND {_IS_AFTER}
            AND {_IS_FOR_MEMBER}
            ORDER BY parent_id, id LIMIT %(each)s
        ) UNION ALL (
            SELECT id, parent_id, true FROM deleted_reply
            WHERE parent_id = ANY(ARRAY[below.id]) AND {_IS_AFTER}
            ORDER BY parent_id, id LIMIT %(each)s
        )) AS reply
    )
    (SELECT * FROM above OFFSET 2 LIMIT %(above)s)
    UNION ALL (SELECT * FROM below OFFSET 1 LIMIT %(below)s)
"""


class ThreadRows(NamedTuple):
    """The shape of a thread, before any post is loaded."""

    parents: dict[int, int]
    """Each post's parent, by id."""
    deleted: set[int]

    @classmethod
    def around(
        cls, post_id: int, *, above: int, below: int, each: int, after: int = 0, member_id: int = 0
    ) -> Self:
        """So many posts above this one and, breadth first, below it, with `each` to one parent.

        Of its direct replies, only those above the id `after` count. The messages below it are
        those of `member_id`.
        """
        limits = {"above": above, "below": below, "each": each, "after": after}
        rows = sql.prepared(_THREAD, {"id": post_id, "member_id": member_id, **limits})
        parents = {id: parent_id for id, parent_id, _is_deleted in rows}
        return cls(parents, {id for id, _parent_id, is_deleted in rows if is_deleted})


class Thread(NamedTuple):
    """A thread as the API gives it, which passes over deleted posts."""

    ancestors: list[LoadedPost]
    descendants: list[LoadedPost]
    stand_ins: dict[int, LoadedPost]
    """For each descendant whose parent is deleted, the nearest post above it that is not."""


def thread(viewer_id: int | None, post: LoadedPost) -> Thread:
    """Ancestors from the root down, and descendants depth first, the author's own replies first."""
    post = post.original_or_self
    most = MAX_DESCENDANTS
    parents, deleted = ThreadRows.around(
        post.id, above=MAX_ANCESTORS, below=most, each=most, member_id=viewer_id or 0
    )
    seen = read_posts(viewer_id, parents.keys() - deleted)
    replies = defaultdict(list)
    for id in sorted(parents, key=lambda id: (not _is_own_reply(seen.get(id)), id)):
        replies[parents[id]].append(id)
    above, below = sorted(id for id in parents if id < post.id), list(_below(replies, post.id))
    living = {**seen, post.id: post}
    nearest = {id: _above(parents, id, deleted) for id in below if parents[id] in deleted}
    return Thread(
        ancestors=[seen[id] for id in above if id in seen],
        descendants=[seen[id] for id in below if id in seen],
        stand_ins={id: living[each] for id, each in nearest.items() if each in living},
    )


def _is_own_reply(post: LoadedPost | None) -> bool:
    return post is not None and post.row.author_id == post.row.parent_author_id


def _above(parents: Mapping[int, int], id: int, passed_over: set[int]) -> int:
    while (id := parents[id]) in passed_over:
        pass
    return id


def _below(replies: dict[int, list[int]], root_id: int) -> Iterator[int]:
    """Depth first."""
    waiting = replies[root_id][::-1]
    while waiting:
        yield (id := waiting.pop())
        waiting += replies[id][::-1]


def replies_since(post_ids: Collection[int], since_id: int) -> list[int]:
    """The first replies to any of these posts that stand above an id."""
    rows = sql.rows(_REPLIES_SINCE, [sql.id_array(post_ids), since_id]) if post_ids else []
    return [id for (id,) in rows]
