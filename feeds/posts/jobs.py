"""Brings an account's posts and likes into line after it is suspended, restored or deleted.

Likewise its replies to an account that blocks or unblocks it, since they leave those threads.

As for follows, each batch goes by the state that it finds, so these jobs may overlap and repeat.
"""

from typing import Any

from django.db.models import F, QuerySet

from accounts.models import User
from accounts.states import account_states
from core import outbox
from core.db import locks
from core.db.paging import Window
from feeds.media import services as media
from feeds.models import Image, Like, Post
from feeds.posts.selectors.threads import HAS_LEFT_THREAD
from feeds.posts.services import counts
from feeds.posts.services.deletion import delete_posts
from feeds.posts.services.likes import remove_likes
from feeds.posts.services.locking import lock_posts, lock_with_targets

BATCH = 500


@outbox.handler("feeds.apply_account_state", inline_batches=8)
def apply_account_state(
    progress: tuple[int, int] | None, *, account_id: int
) -> tuple[int, int] | None:
    """Recount or delete a batch. `progress` is the last post id, and like id, that is done."""
    last_post, last_like = progress or (0, 0)
    with outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id])
        state = account_states([account_id])[account_id].state
        if posts := _batch(Post.objects.all(), state, last_post, author_id=account_id):
            _correct_posts(account_id, state, posts)
            return posts[-1].pk, last_like
        if likes := _batch(Like.objects.all(), state, last_like, account_id=account_id):
            _correct_likes(account_id, state, likes)
            return last_post, likes[-1].pk
        if state == User.State.DELETED:
            media.discard(Image.objects.filter(owner_id=account_id, post_id=None))
        return None


@outbox.handler("feeds.recount_replies", inline_batches=2)
def recount_replies(progress: int | None, *, account_id: int, answered_id: int) -> int | None:
    """The same, for its replies to one account. `progress` is the last post id that is done."""
    with outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id])
        state = account_states([account_id])[account_id].state
        replies = Post.objects.filter(parent_author_id=answered_id)
        if posts := _batch(replies, state, progress or 0, author_id=account_id):
            _correct_posts(account_id, state, posts)
        return posts[-1].pk if len(posts) == BATCH else None


def out_of_line(rows: QuerySet[Any], state: str) -> QuerySet[Any]:
    """Those of an account's posts or likes that are counted and should not be, or the reverse."""
    if state == User.State.DELETED:
        return rows
    if state == User.State.PRESENT and rows.model is Post:
        return rows.filter(is_counted=HAS_LEFT_THREAD)
    return rows.filter(is_counted=state != User.State.PRESENT)


def _batch(rows: QuerySet[Any], state: str, after: int, **owner: int) -> list[Any]:
    window = Window(BATCH, above=after, ascending=True)
    return list(window.select(out_of_line(rows, state), by="id", **owner))


def _correct_posts(account_id: int, state: str, posts: list[Post]) -> None:
    if state == User.State.DELETED:
        delete_posts(author_id=account_id, post_ids=[post.pk for post in posts])
        return
    locked = lock_with_targets(posts).values()
    counts.add_to_targets([post for post in locked if post.is_counted], -1)
    counts.add_to_targets([post for post in locked if not post.is_counted], 1)
    Post.objects.filter(pk__in=[post.pk for post in locked]).update(is_counted=~F("is_counted"))


def _correct_likes(account_id: int, state: str, likes: list[Like]) -> None:
    post_ids = [like.post_id for like in likes]
    if state == User.State.DELETED:
        remove_likes(account_id, post_ids)
        return
    is_counted = state == User.State.PRESENT
    lock_posts(post_ids)
    Like.objects.filter(pk__in=[like.pk for like in likes]).update(is_counted=is_counted)
    counts.add_each("like_count", post_ids, 1 if is_counted else -1)
