"""A post's three counts. Call these inside `outbox.atomic`.

Posts are locked before `user_stat`, and a write that changes several locks them all first.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from core.db import sql
from feeds.models import Post
from feeds.posts.cache import POSTS
from feeds.posts.selectors.visibility import no_such_post, visible_post

Column = Literal["reply_count", "repost_count", "like_count"]

_ADD = """
    UPDATE post SET {column} = GREATEST({column} + gain, 0)
    FROM unnest(%s::bigint[], %s::bigint[]) AS change (post_id, gain) WHERE id = post_id
"""


def lock(post_ids: Iterable[int | None]) -> dict[int, Post]:
    """Those of these posts that exist, which then stay as they are until the commit."""
    ids = [id for id in post_ids if id]
    return {
        post.pk: post for post in Post.objects.filter(pk__in=ids).order_by("pk").select_for_update()
    }


def lock_visible(viewer_id: int, post_id: int) -> Post:
    """The post to answer, repeat or like. A repost stands for its original. Raises `NotFound`."""
    id = visible_post(viewer_id, post_id).shown.id
    if target := lock([id]).get(id):
        return target
    raise no_such_post()


def lock_with_targets(posts: Iterable[Post]) -> dict[int, Post]:
    """These posts as they now are, after locking them and those that they count towards."""
    own = {post.pk: (post.pk, post.parent_id, post.original_id) for post in posts}
    locked = lock(id for ids in own.values() for id in ids)
    return {id: post for id, post in locked.items() if id in own}


def add(column: Column, gains: Mapping[int, int]) -> None:
    if gains:
        sql.execute(_ADD.format(column=column), sql.columns(gains.items()))
        POSTS.forget(gains)


def add_each(column: Column, post_ids: Iterable[int | None], sign: int) -> None:
    add(column, {id: sign * times for id, times in Counter(post_ids).items() if id})


def add_to_targets(posts: Collection[Post], sign: int) -> None:
    """Count these replies and reposts in, or out."""
    add_each("reply_count", (post.parent_id for post in posts), sign)
    add_each("repost_count", (post.original_id for post in posts), sign)
