"""Each says whether it changed anything. Given a repost, each acts on its original."""

from collections.abc import Collection

from accounts.states import lock_own_account
from core import outbox
from core.db import locks
from feeds.models import Like
from feeds.posts.selectors.visibility import original_id
from feeds.posts.services import counts
from feeds.posts.services.locking import lock_posts, lock_visible_original
from feeds.signals import liked, unliked


def like(*, account_id: int, post_id: int) -> bool:
    """Like a post. Raises `NotFound` for one out of sight."""
    with outbox.atomic(account_id):
        lock_own_account(account_id)
        post = lock_visible_original(account_id, post_id)
        if Like.objects.filter(account_id=account_id, post_id=post.pk).exists():
            return False
        Like(account_id=account_id, post_id=post.pk).save_row()
        counts.add("like_count", {post.pk: 1})
        liked.send(Like, account_id=account_id, post_id=post.pk, author_id=post.author_id)
        return True


def unlike(*, account_id: int, post_id: int) -> bool:
    """Take a like back, even of a post that is out of sight."""
    post_id = original_id(account_id, post_id)
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id])
        if removed := remove_likes(account_id, [post_id]):
            unliked.send(Like, account_id=account_id, post_id=post_id)
        return removed


def remove_likes(account_id: int, post_ids: Collection[int]) -> bool:
    """Delete an account's likes of these posts, inside a write that holds its lock."""
    lock_posts(post_ids)
    own = Like.rows.filter(account_id=account_id, post_id__in=post_ids)
    gone = list(own.values_list("post_id", "is_counted"))
    own.delete()
    counts.add_each("like_count", (id for id, was_counted in gone if was_counted), -1)
    return bool(gone)
