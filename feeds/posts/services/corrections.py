"""A form may be sent again, corrected or not, or sent when its post has changed elsewhere."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Visibility
from accounts.states import lock_own_account
from core.db.paging import Window
from core.errors import Refused
from feeds.media import services as media
from feeds.models import IS_MESSAGE, MAX_POST_LENGTH, Post
from feeds.posts import text
from feeds.posts.selectors.stamps import version
from feeds.posts.services import deletion, editing, polls, publishing
from feeds.posts.services.content import CONTENT_FIELDS

REPLACE, ADD = "replace", "add"
_EDITABLE = (*CONTENT_FIELDS, *editing.POLICY_FIELDS, "poll")


class AlreadyPosted(Refused):
    """The form has made a post that says something else. Only its author knows which is meant."""


class EditedMeanwhile(Refused):
    """The post is no longer the version that the form began with."""

    def __init__(self, post: Post) -> None:
        message = _(
            "This post was edited meanwhile, and says “%(post)s”. Save again to replace that."
        )
        super().__init__(message, post=text.opening(post.warning or post.text))
        self.version = version(post.edited_at)


def publish_or_correct(
    *,
    author_id: int,
    request_key: str,
    choice: str,
    image_details: Mapping[int, media.Details],
    **fields: Any,
) -> tuple[int, str]:
    """Publish a post once. If the key has made another, `choice` is to `REPLACE` that or `ADD` one.

    Returns its id, and what to tell its author if it was there before. Raises `Refused`.
    """
    with transaction.atomic():
        lock_own_account(author_id, fields.get("topic_ids", ()))
        first = Post.objects.filter(pk=publishing.retried(author_id, request_key) or 0).first()
        note = _("This version has replaced the earlier one.") if first else ""
        if first and choice != REPLACE and _differs(first, fields):
            if choice != ADD:
                message = _("An earlier version is already posted: “%(post)s”")
                raise AlreadyPosted(message, post=text.opening(first.warning or first.text))
            first, request_key, note = None, "", ""
        first = first or _latest_if_same(author_id, fields)
        if first and _has_audience(first, fields):
            content = {name: fields[name] for name in _EDITABLE if name in fields}
            if not _differs(first, fields):  # Or a repeat would move its poll's end.
                content.pop("poll", None)
            is_changed = editing.edit(
                author_id=author_id, post_id=first.pk, image_details=image_details, **content
            )
            return first.pk, note if is_changed else _("You have already posted this.")
        if first:  # An edit cannot change who reads it.
            deletion.delete_posts(author_id=author_id, post_ids=[first.pk], keep_images=True)
        media.describe(media.unused(author_id), image_details)
        return publishing.publish(author_id=author_id, request_key=request_key, **fields), note


def edit_version(*, author_id: int, post_id: int, began_with: str, **changes: Any) -> None:
    """Edit a post, unless that would undo a later edit than `began_with`. Raises `Refused`."""
    post = Post.objects.filter(pk=post_id, author_id=author_id).first()
    if post and version(post.edited_at) != began_with and _differs(post, changes):
        raise EditedMeanwhile(post)
    editing.edit(author_id=author_id, post_id=post_id, **changes)


def _latest_if_same(author_id: int, fields: Mapping[str, Any]) -> Post | None:
    """Back can put a sent text into a form with a new key."""
    latest = Window(1).of_rows(Post.objects.exclude(IS_MESSAGE), "id", author_id=author_id)
    recent = Post.objects.filter(created_at__gt=timezone.now() - publishing.RETRY_WINDOW)
    if (post := recent.filter(pk__in=latest).first()) is None:
        return None
    is_in_place = (post.parent_id, post.quoted_id, post.original_id) == (
        fields.get("parent_id"),
        fields.get("quoted_id"),
        None,
    )
    is_in_place &= bool(post.parent_id) or bool(post.topic_ids) == bool(fields.get("topic_ids"))
    return post if is_in_place and not _differs(post, fields) else None


def _differs(post: Post, fields: Mapping[str, Any]) -> bool:
    typed = text.clean(
        fields.get("text", ""),
        fields.get("warning", ""),
        may_be_blank=True,
        allowed=MAX_POST_LENGTH,
    )
    options = polls.cleaned(fields["poll"]["options"]) if fields.get("poll") else []
    stored = (post.text, post.warning, post.image_ids, polls.options_of(post.poll_id))
    return (*typed, fields["image_ids"], options) != stored or not _has_audience(post, fields)


def _has_audience(post: Post, fields: Mapping[str, Any]) -> bool:
    """A locked topic overrides the visibility that was asked for, and a reply has its parent's."""
    if (
        "topic_ids" in fields
        and not post.parent_id
        and set(fields["topic_ids"]) != set(post.topic_ids)
    ):
        return False
    return post.visibility in (fields.get("visibility", post.visibility), Visibility.TOPICS)
