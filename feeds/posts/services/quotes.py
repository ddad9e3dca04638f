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
from feeds.posts.services.locking import lock_with_targets
from feeds.signals import quotes_revoked

BATCH = 500


def revoke(*, account_id: int, quote_id: int, quoted_id: int) -> None:
    """For the author of the quoted post. Raises `NotFound`."""
    wanted = _quoting(account_id).exclude(IS_MESSAGE).filter(pk=quote_id, quoted_id=quoted_id)
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id])
        if not _revoke(wanted):
            raise NotFound(_("That post quotes no such post of yours."))


@outbox.handler("feeds.revoke_quotes", inline_batches=1)
def revoke_all(progress: int | None, *, account_id: int, quoter_id: int) -> int | None:
    """After a block, which hides an account's quotes from the one who could take them back."""
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id])
        revoked = _revoke(_quoting(account_id).filter(author_id=quoter_id)[:BATCH])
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
