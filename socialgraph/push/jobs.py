"""Sends a push, at least once, if its notification would still be shown then."""

from datetime import timedelta
from http import HTTPStatus
from http.client import HTTPException

from cryptography.fernet import InvalidToken
from django.utils import timezone
from py_vapid import VapidException

from accounts.auth.sessions import is_signed_in
from core import outbox
from core.db import locks
from core.models import Queue
from core.web import outgoing
from feeds.models import Marker
from feeds.notifications.selectors import LoadedNotification, notification_if_shown
from socialgraph.push import messages
from socialgraph.push.models import PushSubscription

Policy = PushSubscription.Policy

TIMEOUT_SECONDS = 5
MAX_THREADS = 6
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=10), timedelta(hours=1)
TOO_OLD = timedelta(days=1)
# The last two: it was made for another key of the site's.
GONE = {HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}
PASSING = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600)}


@outbox.handler("site.push", Queue.PUSH)
def push(
    progress: None, *, account_id: int, subscription_id: int, notification_id: int
) -> outbox.Later | None:
    stored = PushSubscription.objects.filter(pk=subscription_id)
    if (subscription := stored.select_related("account").first()) is None:
        return None
    if subscription.paused_until and subscription.paused_until > timezone.now():
        return outbox.Later(subscription.paused_until)
    # So that one account's slow services hold one thread, and nobody's hold up the mail.
    if not (locks.try_turn(f"push {account_id}") and locks.try_one_of(MAX_THREADS, "push thread")):
        return outbox.Later.when_free()
    unread = notification_if_shown(account_id, notification_id, [Marker.Timeline.NOTIFICATIONS])
    if not (unread and _is_wanted(subscription, unread)):
        return None
    if (status := _send(subscription, unread)) in GONE:
        stored.delete()
    elif status in PASSING:
        failures = min(subscription.failures, 16)
        until = timezone.now() + min(FIRST_PAUSE * 2**failures, LONGEST_PAUSE)
        stored.update(failures=failures + 1, paused_until=until)
        return outbox.Later(until)
    elif subscription.failures:
        stored.update(failures=0, paused_until=None)
    return None


def _is_wanted(subscription: PushSubscription, notification: LoadedNotification) -> bool:
    row, actor, _post = notification
    allowed = {
        Policy.ALL: True,
        Policy.FOLLOWED: actor.mine.follows,
        Policy.FOLLOWER: actor.theirs.follows,
    }
    is_recent = timezone.now() - row.created_at < TOO_OLD
    return (
        is_recent
        and row.kind in subscription.kinds
        and allowed.get(Policy(subscription.policy), False)
    )


def _send(subscription: PushSubscription, notification: LoadedNotification) -> int:
    """The service's status, or the one that stands for what else went wrong."""
    if (key := subscription.session_key) and not is_signed_in(key, subscription.account_id):
        return HTTPStatus.GONE
    try:
        body, headers = messages.encrypted(
            subscription, messages.payload(subscription, notification)
        )
        return outgoing.post(subscription.endpoint, body, headers, seconds=TIMEOUT_SECONDS).status
    except (outgoing.NotPublic, InvalidToken, VapidException, UnicodeError):
        return HTTPStatus.GONE
    except (OSError, HTTPException):
        return HTTPStatus.BAD_GATEWAY
