"""Posts that stand at the top of their author's profile. Each raises `Refused`."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.states import lock_own_account
from core import outbox
from core.errors import Refused
from feeds.models import Post
from feeds.posts.cache import POSTS
from feeds.posts.services.locking import lock_own_post

MAX_PINS = 5


def pin(*, author_id: int, post_id: int) -> None:
    with outbox.atomic(author_id):
        lock_own_account(author_id)
        if (post := lock_own_post(author_id, post_id)).pinned_at:
            return
        if post.is_message:
            raise Refused(_("A message cannot be pinned."))
        if pinned_by(author_id).count() >= MAX_PINS:
            raise Refused(_("You can pin %(limit)d posts. Unpin one first."), limit=MAX_PINS)
        _set(post, timezone.now())


def unpin(*, author_id: int, post_id: int) -> None:
    with outbox.atomic(author_id):
        _set(lock_own_post(author_id, post_id), None)


def pinned_by(author_id: int) -> QuerySet[Post]:
    return Post.objects.filter(author_id=author_id).exclude(pinned_at=None)


def _set(post: Post, pinned_at: datetime | None) -> None:
    Post.objects.filter(pk=post.pk).update(pinned_at=pinned_at)
    POSTS.forget([post.pk])
