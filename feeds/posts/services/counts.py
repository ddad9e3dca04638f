"""A post's counts. Call these inside `outbox.atomic`, and before `user_stat` is locked."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Literal

from core.db import sql
from feeds.models import Post
from feeds.posts.cache import POSTS

Column = Literal["reply_count", "repost_count", "quote_count", "like_count"]

_ADD = """
    UPDATE post SET {column} = GREATEST({column} + gain, 0)
    FROM unnest(%s::bigint[], %s::bigint[]) AS change (post_id, gain) WHERE id = post_id
"""


def add(column: Column, gains: Mapping[int, int]) -> None:
    if gains:
        sql.execute(_ADD.format(column=column), sql.columns(gains.items()))
        POSTS.forget(gains)


def add_each(column: Column, post_ids: Iterable[int | None], sign: int) -> None:
    add(column, {id: sign * times for id, times in Counter(post_ids).items() if id})


def add_to_targets(posts: Collection[Post], sign: int) -> None:
    """Count these replies, reposts and quotes in, or out. A message or a relay is none."""
    posts = [post for post in posts if not (post.is_message or post.is_relay)]
    add_each("quote_count", (post.quoted_id for post in posts), sign)
    add_each("reply_count", (post.parent_id for post in posts), sign)
    add_each("repost_count", (post.original_id for post in posts), sign)
