"""What stands round a post: its thread, and who liked and reposted it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from feeds.models import Like, Post
from feeds.posts.marks import marked_entries
from feeds.posts.selectors import Entry, visible_entries, visible_entry
from follows.relations.selectors import Relationship, page_of_rows
from socialgraph.core import sql
from socialgraph.core.paging import Cursor, Page, fill_page

MAX_ANCESTORS = 100
MAX_DESCENDANTS = 500

# PostgreSQL works a recursive query out only as far as its LIMIT asks.
_THREAD = """
    WITH RECURSIVE above AS (
        SELECT id, parent_id FROM post WHERE id = %(parent_id)s
        UNION ALL SELECT post.id, post.parent_id FROM post JOIN above ON post.id = above.parent_id
    ), below (id, parent_id) AS (
        SELECT %(id)s::bigint, NULL::bigint
        UNION ALL SELECT reply.* FROM below, LATERAL (
            SELECT id, parent_id FROM post WHERE parent_id = ANY(ARRAY[below.id])
            ORDER BY parent_id, id LIMIT %(below)s
        ) AS reply
    )
    (SELECT * FROM above LIMIT %(above)s) UNION ALL (SELECT * FROM below OFFSET 1 LIMIT %(below)s)
"""


class Thread(NamedTuple):
    ancestors: list[Entry]
    descendants: list[Entry]
    is_cut_short: bool


def thread(viewer_id: int | None, entry: Entry) -> Thread:
    """Ancestors from the root down, and descendants depth first, the author's own replies first."""
    post = entry.shown.post
    limits = {"above": MAX_ANCESTORS, "below": MAX_DESCENDANTS}
    parents = dict(sql.rows(_THREAD, {"id": post.id, "parent_id": post.parent_id, **limits}))
    seen = marked_entries(viewer_id, sorted(parents))
    replies = defaultdict(list)
    for id in sorted(parents, key=lambda id: (not _is_own_reply(seen.get(id)), id)):
        replies[parents[id]].append(id)
    return Thread(
        ancestors=[each for id, each in seen.items() if id < post.id],
        descendants=[seen[id] for id in _depth_first(replies, post.id) if id in seen],
        is_cut_short=sum(id > post.id for id in parents) == MAX_DESCENDANTS,
    )


def likers(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[Relationship]:
    id = visible_entry(viewer_id, post_id).shown.post.id
    return page_of_rows(viewer_id, cursor, Like.objects.all(), "account_id", post_id=id)


def reposters(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[Relationship]:
    id = visible_entry(viewer_id, post_id).shown.post.id
    return fill_page(
        cursor,
        lambda window: window.of_rows(Post.objects.all(), "id", original_id=id),
        lambda ids: {id: each.relationship for id, each in visible_entries(viewer_id, ids).items()},
    )


def _is_own_reply(entry: Entry | None) -> bool:
    return entry is not None and entry.post.author_id == entry.post.parent_author_id


def _depth_first(replies: dict[int, list[int]], root_id: int) -> Iterator[int]:
    waiting = replies[root_id][::-1]
    while waiting:
        yield (id := waiting.pop())
        waiting += replies[id][::-1]
