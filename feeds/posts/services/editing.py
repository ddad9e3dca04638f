"""Changes to a post of one's own. Each raises `Refused`."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Unpack

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import UNSET, UnsetType

from accounts.models import Visibility
from core import outbox
from core.db import locks
from core.errors import Refused
from feeds.media import services as media
from feeds.models import Hashtag, Image, Post, PostVersion
from feeds.posts.cache import POSTS
from feeds.posts.selectors.loading import load_posts
from feeds.posts.services import polls, rows
from feeds.posts.services.content import CONTENT_FIELDS, Content, address, fill
from feeds.posts.services.locking import lock_own_post
from feeds.posts.services.publishing import narrower
from feeds.signals import messages_changed, post_edited

# Besides its first, a post keeps this many of its latest versions.
KEPT_VERSIONS = 50
POLICY_FIELDS = ("quote_policy", "reply_policy")


def edit(
    *,
    author_id: int,
    post_id: int,
    image_details: Mapping[int, media.Details] | None = None,
    visibility: str = Visibility.PUBLIC,
    poll: polls.Terms | UnsetType | None = UNSET,
    quote_policy: str | None = None,
    reply_policy: str | None = None,
    **content: Unpack[Content],
) -> bool:
    """Change what is given, and the details of images by id. Says whether its content changed.

    Visibility cannot change. Apps send one anyway, and a narrower one is refused, not ignored.
    Nor can the addressees of a message. Who may quote or reply is no part of its content.
    """
    with outbox.atomic(author_id):
        locks.acquire(shared=[author_id])
        before = lock_own_post(author_id, post_id)
        shown = before.visibility
        if before.topic_ids and (loaded := load_posts(author_id, [post_id]).get(post_id)):
            shown = loaded.audience
        if narrower(shown, visibility) != shown:
            raise Refused(
                _("An edit cannot change who can read a post. Delete it instead."),
                parameter="visibility",
            )
        _set_policies(before, quote_policy=quote_policy, reply_policy=reply_policy)
        fill(post := copy(before), content)
        if post.is_message:
            address(post, set(before.mentions.values()))
        options = polls.options_of(before.poll_id)
        is_changed = _change_images(before, post, image_details or {})
        if poll is not UNSET:
            post.poll_id, is_poll_changed = polls.change(before.poll_id, poll)
            is_changed |= is_poll_changed
        after = {name: getattr(post, name) for name in (*CONTENT_FIELDS, "poll_id")}
        if not is_changed and after == {name: getattr(before, name) for name in after}:
            return False
        _keep_version(before, options)
        Post.objects.filter(pk=post_id).update(
            **after, mentions=post.mentions, edited_at=timezone.now()
        )
        Hashtag.objects.filter(post_id=post_id).delete()
        rows.index([post])
        POSTS.forget([post_id])
        if post.is_message:
            messages_changed.send(Post, posts=[post])
        else:
            post_edited.send(Post, post=post, before=before)
        return True


def set_policies(*, author_id: int, post_id: int, **policies: str) -> None:
    """Change who may quote or reply from now on."""
    with outbox.atomic(author_id):
        _set_policies(lock_own_post(author_id, post_id), **policies)


def _set_policies(post: Post, **policies: str | None) -> None:
    if new := {name: to for name, to in policies.items() if to and to != getattr(post, name)}:
        Post.objects.filter(pk=post.pk).update(**new)
        POSTS.forget([post.pk])


def _change_images(before: Post, post: Post, details: Mapping[int, media.Details]) -> bool:
    """Says whether the details of any changed."""
    added = [id for id in post.image_ids if id not in before.image_ids]
    media.require_ready(owner_id=post.author_id, image_ids=added)
    media.attach(owner_id=post.author_id, post_id=post.pk, image_ids=added)
    own = Image.objects.filter(post_id=post.pk)
    media.detach(own.filter(pk__in=set(before.image_ids) - set(post.image_ids)))
    return media.describe(own.filter(pk__in=post.image_ids), details)


def _keep_version(post: Post, poll_options: Sequence[str]) -> None:
    said = ("text", "warning", "sensitive", "mentions", "image_ids")
    PostVersion.objects.create(
        post_id=post.pk,
        poll_options=poll_options,
        created_at=post.edited_at or post.created_at,
        **{name: getattr(post, name) for name in said},
    )
    kept = PostVersion.objects.filter(post_id=post.pk).order_by("pk")
    if between := list(kept.values_list("pk", flat=True))[1:-KEPT_VERSIONS]:
        kept.filter(pk__in=between).delete()
