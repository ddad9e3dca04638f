"""A form whose answer was lost is sent again, and may have been corrected in between."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.states import lock_own_account
from core.errors import Refused
from feeds.media import services as media
from feeds.models import Post
from feeds.posts import text
from feeds.posts.services import deletion, publishing

REPLACE, ADD = "replace", "add"


class AlreadyPosted(Refused):
    """The form has made a post that says something else. Only its author knows which is meant."""


def publish_or_correct(
    *,
    author_id: int,
    request_key: str,
    choice: str,
    image_details: Mapping[int, media.Details],
    **fields: Any,
) -> tuple[int, bool]:
    """Publish a post once. If the key has made another, `choice` is to `REPLACE` that or `ADD` one.

    Returns its id, and whether it replaced another version. Raises `Refused`.
    """
    with transaction.atomic():
        lock_own_account(author_id)
        first = _first(author_id, request_key)
        if first and choice != REPLACE and _differs(first, fields):
            if choice != ADD:
                raise AlreadyPosted(
                    _("An earlier version is already posted: “%(post)s”"),
                    post=text.opening(first.warning or first.text),
                )
            request_key = repr([request_key, sorted(fields.items())])
            first = _first(author_id, request_key)
        if first and first.visibility == fields.get("visibility", first.visibility):
            content = {name: fields[name] for name in publishing.CONTENT_FIELDS if name in fields}
            return first.pk, publishing.edit(
                author_id=author_id, post_id=first.pk, image_details=image_details, **content
            )
        if first:  # An edit cannot change who reads it.
            deletion.delete_posts(author_id=author_id, post_ids=[first.pk], keep_images=True)
        media.describe(media.unused(author_id), image_details)
        id = publishing.publish(author_id=author_id, request_key=request_key, **fields)
        return id, first is not None


def _differs(post: Post, fields: Mapping[str, Any]) -> bool:
    typed = text.clean(fields.get("text", ""), fields.get("warning", ""), has_images=True)
    asked = (*typed, fields["image_ids"], fields.get("visibility", post.visibility))
    return asked != (post.text, post.warning, post.image_ids, post.visibility)


def _first(author_id: int, request_key: str) -> Post | None:
    id = publishing.retried(author_id, request_key)
    return Post.objects.filter(pk=id).first() if id else None
