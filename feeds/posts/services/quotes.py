"""Takes a post out of those that quote it, for good."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from core import outbox
from core.db import locks
from core.errors import NotFound
from feeds.models import IS_MESSAGE, Post
from feeds.posts.cache import POSTS
from feeds.posts.services import counts
from feeds.posts.services.locking import lock_own_post, lock_with_targets
from feeds.signals import quotes_revoked

BATCH = 500


def revoke(*, account_id: int, quote_id: int, quoted_id: int) -> None:
    """For the author of the quoted post. Raises `NotFound`."""
    wanted = _quoting(account_id).exclude(IS_MESSAGE).filter(pk=quote_id, quoted_id=quoted_id)
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id])
        if not _revoke(wanted):
            raise NotFound(_("That post quotes no such post of yours."))


def revoke_all(*, account_id: int, quoted_id: int) -> None:
    """Also from those that its author cannot see. Raises `NotFound`."""
    with outbox.atomic(account_id):
        lock_own_post(account_id, quoted_id)
        outbox.enqueue(revoke_each, account_id=account_id, quoted_id=quoted_id)


@outbox.handler("feeds.revoke_quotes", inline_batches=1)
def revoke_each(progress: int | None, *, account_id: int, **which: int) -> int | None:
    """Of the quotes of an account's posts, those with this `quoted_id` or this `author_id`."""
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id])
        revoked = _revoke(_quoting(account_id).filter(**which)[:BATCH])
    return outbox.AGAIN if revoked == BATCH else None


def _quoting(account_id: int) -> QuerySet[Post]:
    own = Post.objects.filter(pk=OuterRef("quoted_id"), author_id=account_id)
    return Post.objects.exclude(quoted_id=None).filter(Exists(own))


def _revoke(wanted: Iterable[Post]) -> int:
    if quotes := [post for post in lock_with_targets(wanted).values() if post.quoted_id]:
        ids, posts = [each.pk for each in quotes], [each for each in quotes if not each.is_message]
        Post.objects.filter(pk__in=ids).update(quoted_id=None, is_quote_revoked=True)
        POSTS.forget(ids)
        counts.add_each("quote_count", (post.quoted_id for post in posts if post.is_counted), -1)
        quotes_revoked.send(Post, posts=posts)
    return len(quotes)
