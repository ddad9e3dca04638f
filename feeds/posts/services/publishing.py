"""Posting and reposting. Each raises `Refused`, and `NotFound` for a post out of sight."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Unpack
from uuid import NAMESPACE_OID, UUID, uuid5

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import QuotePolicy, Visibility
from accounts.states import AccountState, lock_confirmed_account
from core import outbox
from core.errors import Forbidden, Refused, TooMany
from feeds.media import services as media
from feeds.models import OPEN, Post, ReplyPolicy
from feeds.posts.cache import POSTS
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.permissions import may_quote, may_reply
from feeds.posts.selectors.visibility import no_such_post, visible_original
from feeds.posts.services import polls, rows
from feeds.posts.services.content import Content, address, fill
from feeds.posts.services.locking import lock_posts, lock_visible_original
from feeds.posts.text import REPLY_LIMITS, mentioned_names
from feeds.signals import message_sent, post_published

RETRY_WINDOW = timedelta(hours=1)


def publish(
    *,
    author_id: int,
    visibility: str | None = None,
    parent_id: int | None = None,
    quoted_id: int | None = None,
    to: Collection[int] | None = None,
    poll: polls.Terms | None = None,
    quote_policy: str | None = None,
    reply_policy: str = ReplyPolicy.EVERYONE,
    request_key: str = "",
    ref: str = "",
    created_at: datetime | None = None,
    **content: Unpack[Content],
) -> int:
    """Return the new post's id or, for an hour, that of the first with this `request_key`.

    Given no visibility, it takes its author's default or, if that is narrower, its parent's. With
    `to`, it mentions those accounts and no others, whatever its text says.
    """
    post = _draft(author_id, visibility or Visibility.PUBLIC, created_at)
    post.request_key, post.ref = stored_key(request_key), ref
    with outbox.atomic(author_id):
        account = lock_confirmed_account(author_id)
        if request_key and (first_id := retried(author_id, request_key)):
            return first_id
        parent, quoted = _locked_targets(author_id, parent_id, quoted_id)
        post.visibility = visibility or account.default_visibility
        post.quote_policy = QuotePolicy(quote_policy or account.quote_policy).value
        post.reply_policy = ReplyPolicy(reply_policy).value
        if parent:
            post.visibility = visibility or narrower(post.visibility, parent.row.visibility)
            _answer(post, parent)
        if quoted:
            _quote(post, quoted)
        fill(post, content)
        if to is not None:
            address(post, to)
        elif post.is_message and not post.addressee_ids and (names := mentioned_names(post.text)):
            raise Refused(_("No account is called %(name)s."), name=f"@{names[0]}")
        post.poll_id = polls.create(poll) if poll else None
        media.require_ready(owner_id=author_id, image_ids=post.image_ids)
        _store(post, account)
        media.attach(owner_id=author_id, post_id=post.pk, image_ids=post.image_ids)
        return post.pk


def retried(author_id: int, request_key: str) -> int | None:
    """The id of the post that an earlier try made."""
    recent = Post.objects.filter(author_id=author_id, created_at__gt=timezone.now() - RETRY_WINDOW)
    same = recent.filter(request_key=stored_key(request_key))
    return next(iter(same.values_list("pk", flat=True)), None)


def stored_key(request_key: str) -> UUID | None:
    return uuid5(NAMESPACE_OID, request_key) if request_key else None


def repost(
    *,
    author_id: int,
    post_id: int,
    visibility: str | None = None,
    created_at: datetime | None = None,
) -> int:
    """Return the repost's id, on a repeat too. By default it is as visible as the original."""
    if visibility == Visibility.DIRECT:
        raise Refused(_("A repost cannot be a message."))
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


def narrower(one: str, other: str) -> str:
    return max(one, other, key=Visibility.values.index)


def _draft(author_id: int, visibility: str, created_at: datetime | None) -> Post:
    if visibility not in Visibility.values:
        raise Refused(_("Visibility is public, unlisted, private, mutuals or direct."))
    return Post(author_id=author_id, visibility=visibility, created_at=created_at or timezone.now())


def _locked_targets(author_id: int, *post_ids: int | None) -> list[LoadedPost | None]:
    targets = [None if id is None else visible_original(author_id, id) for id in post_ids]
    ids = {target.id for target in targets if target}
    if ids and len(lock_posts(ids)) < len(ids):
        raise no_such_post()
    return targets


def _answer(post: Post, parent: LoadedPost) -> None:
    if parent.row.is_message and not post.is_message:
        raise Refused(_("A message can be answered only with a message."), parameter="visibility")
    if not may_reply(parent):
        raise Forbidden(REPLY_LIMITS[parent.row.reply_policy])
    post.parent_id, post.parent_author_id = parent.id, parent.row.author_id
    post.thread_id = parent.row.thread


def _quote(post: Post, quoted: LoadedPost) -> None:
    if not may_quote(quoted):
        raise Forbidden(_("Its author does not let you quote that post."))
    post.quoted_id = quoted.id


def _store(post: Post, account: AccountState) -> None:
    """A message has a signal of its own, so that nothing that hears of posts gives it away."""
    if not post.is_message:
        _count_towards_day(post, account)
        post.awaits_push = True
    rows.insert(post)
    POSTS.forget([post.pk])
    (message_sent if post.is_message else post_published).send(Post, post=post)


def _count_towards_day(post: Post, account: AccountState) -> None:
    entries_today, limit = rows.tally([post]), settings.SOCIALGRAPH_NEW_DAILY_POSTS
    if settings.SOCIALGRAPH_RATE_LIMITS and account.is_new and entries_today > limit:
        message = _("A new account can post %(limit)d times a day. Try again after midnight UTC.")
        raise TooMany(message, limit=limit)
