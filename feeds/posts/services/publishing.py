"""Posting and reposting. Each raises `Refused`, and `NotFound` for a post out of sight."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Unpack
from uuid import NAMESPACE_OID, UUID, uuid5

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import QuotePolicy, Visibility
from accounts.states import AccountState, lock_confirmed_account
from core import outbox
from core.db import locks
from core.errors import Forbidden, Refused, TooMany
from feeds.media import services as media
from feeds.models import OPEN, Post, ReplyPolicy
from feeds.posts.cache import POSTS
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.permissions import REPLY_LIMITS, may_quote, may_reply
from feeds.posts.selectors.refs import post_ids_with
from feeds.posts.selectors.visibility import no_such_post, visible_original
from feeds.posts.services import backdating, polls, rows, topics
from feeds.posts.services.content import Content, address, fill
from feeds.posts.services.locking import lock_posts, lock_visible_original
from feeds.posts.text import mentioned_names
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
    topic_ids: Collection[int] = (),
    by_key: bool = False,
    created_at: datetime | None = None,
    is_backdated: bool = False,
    **content: Unpack[Content],
) -> int:
    """Return the new post's id, or the first's with this `ref` or, for an hour, `request_key`.

    Given no visibility, it takes its author's default or, if that is narrower, its parent's. With
    `to`, it mentions those accounts and no others, whatever its text says. It is sent to
    `topic_ids`, for which see `topics.require_open`. With `is_backdated`, it stands at `created_at`
    in feeds, and nobody is told.
    """
    post = _draft(author_id, visibility or Visibility.PUBLIC, created_at)
    post.request_key, post.ref = stored_key(request_key), ref
    with outbox.atomic(author_id):
        if is_backdated:
            locks.acquire(exclusive=[author_id, *topic_ids])
        account = lock_confirmed_account(author_id, topic_ids)
        if first_id := _made_before(author_id, ref, request_key):
            return first_id
        parent, quoted = _locked_targets(author_id, parent_id, quoted_id)
        post.visibility = visibility or account.default_visibility
        post.quote_policy = QuotePolicy(quote_policy or account.quote_policy).value
        post.reply_policy = ReplyPolicy(reply_policy).value
        if parent:
            post.visibility = visibility or narrower(post.visibility, parent.row.visibility)
            _answer(post, parent, account)
        if quoted:
            _quote(post, quoted)
        chosen = topics.require_open(author_id, topic_ids, by_key=by_key)
        relays = topics.place(post, chosen, account)
        fill(post, content)
        _address(post, to)
        post.poll_id = polls.create(poll) if poll else None
        media.require_ready(owner_id=author_id, image_ids=post.image_ids)
        if is_backdated:
            _store_in_past(post, relays)
        else:
            _store(post, account, relays)
        media.attach(owner_id=author_id, post_id=post.pk, image_ids=post.image_ids)
        return post.pk


def _made_before(author_id: int, ref: str, request_key: str) -> int | None:
    if ref and (same := post_ids_with(author_id, ref)):
        return same[0]
    return retried(author_id, request_key) if request_key else None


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
    if visibility in (Visibility.DIRECT, Visibility.TOPICS):
        raise Refused(_("A repost cannot be a message, or go to a topic."))
    with outbox.atomic(author_id):
        account = lock_confirmed_account(author_id)
        original = lock_visible_original(author_id, post_id)
        if original.visibility not in OPEN or (
            original.topic_ids and not visible_original(author_id, original.pk).is_open
        ):
            raise Forbidden(_("Only public and unlisted posts can be reposted."))
        # Not `first`, whose order would have the planner walk all of the post's reposts.
        own = Post.objects.filter(author_id=author_id, original_id=original.pk)
        if earlier := next(iter(own), None):
            if earlier.is_relay:
                raise Refused(_("That post is in this topic already."))
            return earlier.pk
        post = _draft(author_id, visibility or original.visibility, created_at)
        post.original_id = original.pk
        _store(post, account)
        return post.pk


def narrower(one: str, other: str) -> str:
    return max(one, other, key=Visibility.values.index)


def _draft(author_id: int, visibility: str, created_at: datetime | None) -> Post:
    if visibility not in Visibility.values:
        raise Refused(_("Visibility is public, unlisted, private, mutuals, topics or direct."))
    return Post(author_id=author_id, visibility=visibility, created_at=created_at or timezone.now())


def _locked_targets(author_id: int, *post_ids: int | None) -> list[LoadedPost | None]:
    targets = [None if id is None else visible_original(author_id, id) for id in post_ids]
    ids = {target.id for target in targets if target}
    if ids and len(lock_posts(ids)) < len(ids):
        raise no_such_post()
    return targets


def _answer(post: Post, parent: LoadedPost, author: AccountState) -> None:
    if parent.row.is_message and not post.is_message:
        raise Refused(_("A message can be answered only with a message."), parameter="visibility")
    if not may_reply(parent):
        raise Forbidden(REPLY_LIMITS[parent.row.reply_policy])
    post.parent_id, post.parent_author_id = parent.id, parent.row.author_id
    post.thread_id = parent.row.thread
    if parent.is_for_topics and not post.is_message:  # Its thread stays with their followers.
        if barring := [topic.account for topic in parent.topics if topic.is_blocked]:
            raise topics.blocked_from(barring[0])
        post.topic_ids = list(parent.row.topic_ids)
        if post.visibility != Visibility.MUTUALS or not (post.topic_ids or author.is_topic):
            post.visibility = Visibility.TOPICS.value


def _quote(post: Post, quoted: LoadedPost) -> None:
    if not may_quote(quoted):
        raise Forbidden(_("Its author does not let you quote that post."))
    post.quoted_id = quoted.id


def _address(post: Post, to: Collection[int] | None) -> None:
    if to is not None:
        address(post, to)
    elif post.is_message and not post.addressee_ids and (names := mentioned_names(post.text)):
        raise Refused(_("No account is called %(name)s."), name=f"@{names[0]}")


def _store_in_past(post: Post, relays: Sequence[Post]) -> None:
    if post.is_message:
        raise Refused(_("A message cannot be backdated."), parameter="created_at")
    backdating.insert([post, *relays], above=max(post.parent_id or 0, post.quoted_id or 0))


def _store(post: Post, account: AccountState, relays: Sequence[Post] = ()) -> None:
    """A message has a signal of its own, so that nothing that hears of posts gives it away."""
    if not post.is_message:
        _count_towards_day([post, *relays], account)
        for each in (post, *relays):
            each.awaits_push = True
    previous_id = rows.insert(post, relays)
    POSTS.forget(each.pk for each in (post, *relays))
    if post.is_message:
        message_sent.send(Post, post=post)
    else:
        post_published.send(Post, post=post, relays=relays, previous_id=previous_id)


def _count_towards_day(posts: Sequence[Post], account: AccountState) -> None:
    entries_today, limit = rows.tally(posts), settings.SOCIALGRAPH_NEW_DAILY_POSTS
    if settings.SOCIALGRAPH_RATE_LIMITS and account.is_new and entries_today > limit:
        message = _("A new account can post %(limit)d times a day. Try again after midnight UTC.")
        raise TooMany(message, limit=limit)
