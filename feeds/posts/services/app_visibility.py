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
from feeds.models import NarrowDeletion, Post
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
    lately = NarrowDeletion.objects.filter(
        author_id=account_id, deleted_at__gt=timezone.now() - REDRAFT_WINDOW
    )
    deleted = list(lately.values_list("visibility", flat=True))
    if Visibility.TOPICS in deleted and not by_key:
        raise Refused(
            _(
                "You have just deleted a post for a group, and an app cannot send one there. For "
                "the next hour, write posts for groups or for followers on the site."
            )
        )
    return Visibility.MUTUALS if Visibility.MUTUALS in shown + deleted else sent


def note_deletions(author_id: int, posts: Iterable[Post]) -> None:
    """Remember the deletion of a post for mutuals or for topics, inside the author's write."""
    deleted = {post.visibility for post in posts if not post.original_id}
    NarrowDeletion.objects.bulk_create(
        [
            NarrowDeletion(author_id=author_id, visibility=visibility)
            for visibility in (Visibility.MUTUALS, Visibility.TOPICS)
            if visibility in deleted
        ],
        update_conflicts=True,
        update_fields=["deleted_at"],
        unique_fields=["author", "visibility"],
    )
