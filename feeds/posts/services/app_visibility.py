"""Apps know neither `mutuals` nor `topics`. They are told `private`, and send that back.

So `private` from an app means one of those wherever it may only be such an echo.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Visibility
from accounts.profiles.selectors import account_by_id
from core.errors import Refused
from feeds.models import MutualsDeletion, Post
from feeds.posts.selectors.visibility import visible_original

# An app's "delete and redraft" sends the deleted post's visibility with the new one.
REDRAFT_WINDOW = timedelta(hours=1)


def meant_visibility(
    account_id: int, sent: str | None, parent_id: int | None = None, *, by_key: bool = False
) -> str | None:
    """The visibility that an app means by `sent`.

    Raises `NotFound` for a parent out of sight, and `Refused` for what may be a redraft of a post
    for topics, since no visibility is then safe.
    """
    if sent != Visibility.FOLLOWERS:
        return sent
    shown = [account_by_id(account_id).default_visibility]
    if parent_id is not None:
        shown.append(visible_original(account_id, parent_id).row.visibility)
    if Visibility.TOPICS in shown:
        return Visibility.TOPICS
    deleted = MutualsDeletion.objects.filter(
        author_id=account_id, deleted_at__gt=timezone.now() - REDRAFT_WINDOW
    ).first()
    if deleted and deleted.was_for_topics and not by_key:
        raise Refused(
            _(
                "You have just deleted a post for a group, and an app cannot send one there. For "
                "the next hour, write posts for groups or for followers on the site."
            )
        )
    is_redraft = deleted and not deleted.was_for_topics
    return Visibility.MUTUALS if Visibility.MUTUALS in shown or is_redraft else sent


def note_deletions(posts: Iterable[Post]) -> None:
    """Remember who deleted a post for mutuals or for topics, inside the write that deletes it."""
    narrow = (Visibility.MUTUALS, Visibility.TOPICS)
    last = {
        p.author_id: p.visibility for p in posts if p.visibility in narrow and not p.original_id
    }
    MutualsDeletion.objects.bulk_create(
        [
            MutualsDeletion(author_id=id, was_for_topics=visibility == Visibility.TOPICS)
            for id, visibility in sorted(last.items())
        ],
        update_conflicts=True,
        update_fields=["deleted_at", "was_for_topics"],
        unique_fields=["author"],
    )
