"""Known only to their owner. Given a repost, each acts on its original."""

from accounts.states import lock_own_account
from core import outbox
from feeds.models import Bookmark, Post
from feeds.posts.cache import POSTS
from feeds.posts.selectors.visibility import original_id
from feeds.posts.services.locking import lock_visible_original


def bookmark(*, account_id: int, post_id: int) -> None:
    """Bookmark a post. Raises `NotFound` for one out of sight."""
    with outbox.atomic(account_id):
        lock_own_account(account_id)
        post = lock_visible_original(account_id, post_id)
        Bookmark.objects.bulk_create(
            [Bookmark(account_id=account_id, post_id=post.pk)], ignore_conflicts=True
        )
        if not post.was_bookmarked:
            Post.objects.filter(pk=post.pk).update(was_bookmarked=True)
            POSTS.forget([post.pk])


def unbookmark(*, account_id: int, post_id: int) -> bool:
    """Remove a bookmark, even of a post that is out of sight, and say if there was one."""
    own = Bookmark.objects.filter(account_id=account_id, post_id=original_id(account_id, post_id))
    return bool(own.delete()[0])
