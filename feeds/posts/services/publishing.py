"""Posting, reposting and editing. Each raises `Refused`, and `NotFound` for a post out of sight."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import TypedDict, Unpack
from uuid import NAMESPACE_OID, uuid5

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Visibility
from accounts.profiles.former_names import ids_by_kept_name
from accounts.profiles.selectors import ids_by_name
from accounts.states import AccountState, lock_confirmed_account
from core import outbox
from core.db import locks
from core.errors import Forbidden, NotFound, Refused, TooMany
from feeds.media import services as media
from feeds.models import MAX_IMAGES, OPEN, Hashtag, Image, Post
from feeds.posts import text
from feeds.posts.cache import POSTS
from feeds.posts.services import rows
from feeds.posts.services.locking import lock_posts, lock_visible_original
from feeds.signals import post_edited, post_published

RETRY_WINDOW = timedelta(hours=1)


class Content(TypedDict, total=False):
    """What an edit can change."""

    text: str
    warning: str
    sensitive: bool
    language: str
    image_ids: Sequence[int]


CONTENT_FIELDS = tuple(Content.__annotations__)


def publish(
    *,
    author_id: int,
    visibility: str | None = None,
    parent_id: int | None = None,
    request_key: str = "",
    ref: str = "",
    created_at: datetime | None = None,
    **content: Unpack[Content],
) -> int:
    """Return the new post's id or, for an hour, that of the first with this `request_key`.

    Given no visibility, it takes its author's default or, if that is narrower, its parent's.
    """
    post = _draft(author_id, visibility or Visibility.PUBLIC, created_at)
    post.request_key = uuid5(NAMESPACE_OID, request_key) if request_key else None
    with outbox.atomic(author_id):
        account = lock_confirmed_account(author_id)
        if request_key and (first_id := retried(author_id, request_key)):
            return first_id
        _fill(post, content)
        post.ref, post.visibility = ref, visibility or account.default_visibility
        if parent_id is not None:
            parent = lock_visible_original(author_id, parent_id)
            post.parent_id, post.parent_author_id = parent.pk, parent.author_id
            post.visibility = visibility or narrower(post.visibility, parent.visibility)
        _store(post, account)
        media.attach(owner_id=author_id, post_id=post.pk, image_ids=post.image_ids)
        return post.pk


def retried(author_id: int, request_key: str) -> int | None:
    """The id of the post that an earlier try made."""
    recent = Post.objects.filter(author_id=author_id, created_at__gt=timezone.now() - RETRY_WINDOW)
    same = recent.filter(request_key=uuid5(NAMESPACE_OID, request_key))
    return next(iter(same.values_list("pk", flat=True)), None)


def repost(
    *,
    author_id: int,
    post_id: int,
    visibility: str | None = None,
    created_at: datetime | None = None,
) -> int:
    """Return the repost's id, on a repeat too. By default it is as visible as the original."""
    with outbox.atomic(author_id):
        account = lock_confirmed_account(author_id)
        original = lock_visible_original(author_id, post_id)
        if original.visibility not in OPEN:
            raise Forbidden(_("Only public and unlisted posts can be reposted."))
        if earlier := Post.objects.filter(author_id=author_id, original_id=original.pk).first():
            return earlier.pk
        post = _draft(author_id, visibility or original.visibility, created_at)
        post.original_id = original.pk
        _store(post, account)
        return post.pk


def edit(
    *,
    author_id: int,
    post_id: int,
    image_details: Mapping[int, media.Details] | None = None,
    visibility: str = Visibility.PUBLIC,
    **content: Unpack[Content],
) -> bool:
    """Change what is given, and the details of images by id. Says whether anything changed.

    Visibility cannot change. Apps send one anyway, and a narrower one is refused, not ignored.
    """
    with outbox.atomic(author_id):
        locks.acquire(shared=[author_id])
        post = lock_posts([post_id]).get(post_id)
        if post is None or post.author_id != author_id or post.original_id:
            raise NotFound(_("You have no such post."))
        if narrower(post.visibility, visibility) != post.visibility:
            raise Refused(
                _("An edit cannot change who can read a post. Delete it instead."),
                parameter="visibility",
            )
        before = {name: getattr(post, name) for name in CONTENT_FIELDS}
        _fill(post, content)
        images = Image.objects.filter(post_id=post_id)
        added = [id for id in post.image_ids if id not in before["image_ids"]]
        media.attach(owner_id=author_id, post_id=post_id, image_ids=added)
        media.detach(images.exclude(pk__in=post.image_ids))
        after = {name: getattr(post, name) for name in CONTENT_FIELDS}
        if not media.describe(images, image_details or {}) and after == before:
            return False
        Post.objects.filter(pk=post_id).update(
            **after, mentions=post.mentions, edited_at=timezone.now()
        )
        Hashtag.objects.filter(post_id=post_id).delete()
        rows.index_hashtags([post])
        POSTS.forget([post_id])
        post_edited.send(Post, post=post)
        return True


def narrower(one: str, other: str) -> str:
    return max(one, other, key=Visibility.values.index)


def _draft(author_id: int, visibility: str, created_at: datetime | None) -> Post:
    if visibility not in Visibility.values:
        raise Refused(_("Visibility is public, unlisted, private or mutuals."))
    return Post(author_id=author_id, visibility=visibility, created_at=created_at or timezone.now())


def _fill(post: Post, content: Content) -> None:
    length_so_far = text.length(post.text + post.warning)  # The site's limit may have been higher.
    vars(post).update(content)
    post.image_ids = list(dict.fromkeys(post.image_ids))
    if len(post.image_ids) > MAX_IMAGES:
        raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
    post.text, post.warning = text.clean(
        post.text, post.warning, has_images=bool(post.image_ids), allowed=length_so_far
    )
    # A name keeps the account that it first meant.
    names = text.mentioned_names(post.text)
    known = ids_by_name(name for name in names if name not in post.mentions) | post.mentions
    known |= ids_by_kept_name([name for name in names if name not in known])
    post.mentions = {name: known[name] for name in names if name in known}


def _store(post: Post, account: AccountState) -> None:
    entries_today, limit = rows.tally([post]), settings.SOCIALGRAPH_NEW_DAILY_POSTS
    if settings.SOCIALGRAPH_RATE_LIMITS and account.is_new and entries_today > limit:
        message = _("A new account can post %(limit)d times a day. Try again after midnight UTC.")
        raise TooMany(message, limit=limit)
    post.awaits_push = True
    rows.insert(post)
    POSTS.forget([post.pk])
    post_published.send(Post, post=post)
