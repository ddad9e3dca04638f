"""A form whose answer was lost is sent again, and may have been corrected in between."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from accounts.states import lock_own_account
from feeds.media import services as media
from feeds.models import Post
from feeds.posts import text
from feeds.posts.services import deletion, publishing


def publish_or_correct(
    *,
    author_id: int,
    request_key: str,
    image_details: Mapping[int, media.Details],
    **fields: Any,
) -> tuple[int, bool]:
    """Publish a post or, if this key has made one, make that what is now asked for.

    Returns its id, and whether it replaced another version. Raises `Refused`.
    """
    with transaction.atomic():
        lock_own_account(author_id)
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


def outdated(author_id: int, request_key: str, fields: Mapping[str, Any]) -> Post | None:
    """The post that this key has made, if it says something else. Raises `Refused`."""
    if (first := _first(author_id, request_key)) is None:
        return None
    typed = text.clean(fields.get("text", ""), fields.get("warning", ""), has_images=True)
    is_same = (*typed, fields["image_ids"]) == (first.text, first.warning, first.image_ids)
    return None if is_same else first


def _first(author_id: int, request_key: str) -> Post | None:
    id = publishing.retried(author_id, request_key)
    return Post.objects.filter(pk=id).first() if id else None
