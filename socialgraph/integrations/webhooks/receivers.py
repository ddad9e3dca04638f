"""Turns the domain's signals into events, inside the write."""

from collections.abc import Collection, Sequence

from django.dispatch import Signal, receiver

from accounts.signals import account_deleted
from core import outbox
from core.api.entities import Json

# So that the apps' own receivers run before these, whatever the order of INSTALLED_APPS.
from feeds import receivers as _apps_first  # noqa: F401
from feeds.models import Notification, Post
from feeds.notifications.selectors import LoadedNotification, notification_if_shown
from feeds.signals import notified, post_edited, post_published, posts_deleted, posts_left_topic
from follows import signals as follow_signals
from follows.models import FollowRequest
from follows.signals import FollowKey, FollowRow
from socialgraph.integrations.models import Webhook
from socialgraph.integrations.webhooks.events import Happening, announce, listening

Event = Webhook.Event

NOTIFICATIONS_AT_ONCE = 50
_FOLLOW_EVENTS = {
    follow_signals.followed: Event.FOLLOWED,
    follow_signals.unfollowed: Event.UNFOLLOWED,
    follow_signals.requested: Event.REQUESTED,
}
_BLOCK_EVENTS = {follow_signals.blocked: Event.BLOCKED, follow_signals.unblocked: Event.UNBLOCKED}
_POST_EVENTS = {post_published: Event.POSTED, post_edited: Event.EDITED}


@receiver(list(_FOLLOW_EVENTS))
def announce_follows(
    *, signal: Signal, follows: Sequence[FollowRow], is_bulk: bool = False, **kwargs: object
) -> None:
    if not is_bulk:
        announce(_FOLLOW_EVENTS[signal], (_of_follow(row.key) for row in follows))


@receiver(follow_signals.requests_answered)
def announce_approvals(*, keys: Sequence[FollowKey], approved: bool, **kwargs: object) -> None:
    if approved:
        announce(Event.REQUEST_ENDED, (_of_follow(key, approved=True) for key in keys))


@receiver(follow_signals.follows_ended_for_good, sender=FollowRequest)
def announce_ended_requests(*, follows: Sequence[FollowRow], **kwargs: object) -> None:
    announce(Event.REQUEST_ENDED, (_of_follow(row.key, approved=False) for row in follows))


@receiver(list(_BLOCK_EVENTS))
def announce_block(*, signal: Signal, account_id: int, target_id: int, **kwargs: object) -> None:
    announce(_BLOCK_EVENTS[signal], [Happening({"account": account_id, "target": target_id})])


@receiver(list(_POST_EVENTS))
def announce_post(*, signal: Signal, post: Post, **kwargs: object) -> None:
    announce(_POST_EVENTS[signal], [_of_post(post)])


@receiver(posts_left_topic)
def announce_leavers(*, post_ids: Collection[int], topic_id: int, **kwargs: object) -> None:
    """The topic's key hears of it too, for the last time."""
    edits = map(_of_post, Post.objects.filter(pk__in=post_ids).iterator())
    announce(
        Event.EDITED, (each._replace(concerns=[topic_id, *each.account_ids]) for each in edits)
    )


@receiver(posts_deleted)
def announce_deleted_posts(*, posts: Sequence[Post], **kwargs: object) -> None:
    announce(Event.POST_DELETED, (_of_post(post) for post in posts if not post.is_relay))


@receiver(account_deleted)
def announce_deleted_account(*, account_id: int, **kwargs: object) -> None:
    announce(Event.ACCOUNT_DELETED, [Happening({"account": account_id})])


@receiver(notified)
def queue_notifications(
    *, kind: str, notifications: Sequence[tuple[int, int]], **kwargs: object
) -> None:
    """A job judges them, since that takes reads which the write should not wait for."""
    is_from_site = kind in Notification.OUR_OWN_KINDS and kind != Notification.Kind.APPROVED
    if not is_from_site and listening(Event.NOTIFIED):
        outbox.enqueue(announce_notifications, notifications=notifications)


@outbox.handler("site.announce_notifications", wakes_worker=False)
def announce_notifications(
    progress: int | None, *, notifications: Sequence[tuple[int, int]]
) -> int | None:
    """Those that their recipients would be shown. `progress` is how many are done."""
    start = progress or 0
    end = start + NOTIFICATIONS_AT_ONCE
    shown = [(to, notification_if_shown(to, id)) for to, id in notifications[start:end]]
    told = [
        _of_notification(to, each)
        for to, each in shown
        if each and not (each.post and each.post.row.is_message)
    ]
    with outbox.atomic(outbox.SITE):
        announce(Event.NOTIFIED, told)
    return end if end < len(notifications) else None


def _of_follow(key: FollowKey, **facts: bool) -> Happening:
    return Happening({"follower": key[0], "followee": key[1]}, facts)


def _of_post(post: Post) -> Happening:
    facts = {
        "id": str(post.pk),
        "ref": post.ref or None,
        "visibility": post.visibility,
        "in_reply_to_id": post.parent_id and str(post.parent_id),
        "reblog_of_id": post.original_id and str(post.original_id),
    }
    return Happening({"account": post.author_id, "to": list(post.topic_ids)}, facts)


def _of_notification(recipient_id: int, notification: LoadedNotification) -> Happening:
    row, post = notification.row, notification.post
    facts: Json = {
        "id": str(row.id),
        "kind": row.kind,
        "post": post and {"id": str(post.id), "ref": post.row.ref or None},
    }
    return Happening({"account": recipient_id, "actor": row.actor_id}, facts, [recipient_id])
