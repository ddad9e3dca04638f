"""Apps know no `mutuals`. They are told `private`, and send that back.

So `private` from an app means `mutuals` wherever it may only be such an echo.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from accounts.models import Visibility
from accounts.profiles.selectors import account_by_id
from feeds.models import MutualsDeletion, Post
from feeds.posts.selectors.visibility import visible_original

# An app's "delete and redraft" sends the deleted post's visibility with the new one.
REDRAFT_WINDOW = timedelta(hours=1)


def meant_visibility(account_id: int, sent: str | None, parent_id: int | None = None) -> str | None:
    """The visibility that an app means by `sent`. Raises `NotFound` for a parent out of sight."""
    if sent != Visibility.FOLLOWERS:
        return sent
    shown = [account_by_id(account_id).default_visibility]
    if parent_id is not None:
        shown.append(visible_original(account_id, parent_id).row.visibility)
    if Visibility.TOPICS in shown:
        return Visibility.TOPICS
    deleted = MutualsDeletion.objects.filter(
        author_id=account_id, deleted_at__gt=timezone.now() - REDRAFT_WINDOW
    )
    return Visibility.MUTUALS if Visibility.MUTUALS in shown or deleted.exists() else sent


def note_deletions(posts: Iterable[Post]) -> None:
    """Remember who deleted a post for mutuals, inside the write that deletes it."""
    authors = {
        p.author_id for p in posts if p.visibility == Visibility.MUTUALS and not p.original_id
    }
    MutualsDeletion.objects.bulk_create(
        [MutualsDeletion(author_id=id) for id in sorted(authors)],
        update_conflicts=True,
        update_fields=["deleted_at"],
        unique_fields=["author"],
    )
