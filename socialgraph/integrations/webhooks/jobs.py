"""Sends events, signed as Standard Webhooks, at least once and in no fixed order.

One job at a time works for each webhook, so a slow receiver holds one thread and no more.
"""

import hmac
import time
from base64 import b64decode, b64encode
from datetime import timedelta
from http import HTTPStatus
from http.client import HTTPException
from typing import NamedTuple

from django.db.models import Min, QuerySet
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from core import outbox
from core.db import locks
from core.models import Queue
from core.outbox import jobs
from core.web.outgoing import post
from socialgraph.integrations.models import Delivery, Webhook

# Each may hold one of the worker's threads.
MAX_WEBHOOKS = 10
TIMEOUT_SECONDS = 10
BATCH, BATCH_SECONDS = 200, 2
# It bounds a receiver's `Retry-After` too.
LONGEST_BACKOFF_SECONDS = 60 * 60
# About three days of trying.
MAX_FAILURES = 80
BREATH = timedelta(seconds=1)


class Failure(NamedTuple):
    error: str
    is_gone: bool = False
    retry_after_seconds: float = 0


@outbox.handler("site.deliver", Queue.WEBHOOKS, wakes_worker=False)
def deliver(progress: int | None, *, webhook_id: int) -> outbox.Later | None:
    # Before the deliveries are read, so that each job that ends here has had its own seen.
    jobs.take_over(deliver, 10_000, webhook_id=webhook_id)
    if not locks.try_turn(f"webhook {webhook_id}"):
        return outbox.Later.when_free()
    if (webhook := Webhook.objects.filter(pk=webhook_id, is_active=True).first()) is None:
        return None
    if webhook.paused_until and webhook.paused_until > timezone.now():
        return outbox.Later(webhook.paused_until)
    waiting = Delivery.objects.filter(webhook=webhook).exclude(due_at=None)
    all_went = _send_batch(webhook, waiting.filter(due_at__lte=timezone.now()))
    if (due_at := waiting.aggregate(at=Min("due_at"))["at"]) is None:
        return None
    return outbox.Later(max(due_at, timezone.now() + (timedelta() if all_went else BREATH)))


def send_again(deliveries: QuerySet[Delivery]) -> int:
    """Queue these events again, with the same ids, and say how many there were."""
    with outbox.atomic(outbox.SITE):
        for id in set(deliveries.values_list("webhook_id", flat=True)):
            outbox.enqueue(deliver, webhook_id=id)
        return deliveries.update(due_at=timezone.now(), failures=0)


def resume(webhook: Webhook) -> None:
    """Go on with what waited while it was off or paused."""
    with outbox.atomic(outbox.SITE):
        Webhook.objects.filter(pk=webhook.pk, is_active=True).update(
            gone_at=None, paused_until=None
        )
        outbox.enqueue(deliver, webhook_id=webhook.pk)


def _send_batch(webhook: Webhook, due: QuerySet[Delivery]) -> bool:
    """It stops at the first failure, so a receiver that is down is asked once a second at most."""
    deadline, sent_ids, failure = time.monotonic() + BATCH_SECONDS, [], None
    for delivery in due.order_by("due_at")[:BATCH]:
        if failure := _send(webhook, delivery):
            _note_failure(delivery, failure.error)
            break
        sent_ids.append(delivery.pk)
        if time.monotonic() > deadline:
            break
    Delivery.objects.filter(pk__in=sent_ids).update(due_at=None, delivered_at=timezone.now())
    if failure:
        _obey(webhook, failure)
    return not failure


def _send(webhook: Webhook, delivery: Delivery) -> Failure | None:
    """What went wrong, if anything."""
    id, now, body = delivery.sent_id, str(int(time.time())), delivery.body
    key = b64decode(webhook.secret.removeprefix("whsec_"))
    signature = b64encode(hmac.digest(key, f"{id}.{now}.{body}".encode(), "sha256")).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{signature}",
    }
    try:
        answer = post(
            webhook.url, body.encode(), headers, seconds=TIMEOUT_SECONDS, is_guarded=False
        )
    except (OSError, HTTPException, ValueError) as error:
        return Failure(type(error).__name__)
    if 200 <= answer.status < 300:
        return None
    wait = _seconds_asked_for(answer.headers.get("Retry-After", "").strip())
    return Failure(f"HTTP {answer.status}", answer.status == HTTPStatus.GONE, wait)


def _seconds_asked_for(retry_after: str) -> float:
    """The header holds seconds or a date. Anything else asks for no wait."""
    if retry_after.isdecimal():
        return float(retry_after)
    return (parse_http_date_safe(retry_after) or 0) - time.time()


def _obey(webhook: Webhook, failure: Failure) -> None:
    """A receiver speaks for all its events, unless an admin has just changed the address."""
    stored = Webhook.objects.filter(pk=webhook.pk, url=webhook.url)
    if failure.is_gone:
        stored.update(is_active=False, gone_at=timezone.now())
    elif failure.retry_after_seconds > 0:
        wait = timedelta(seconds=min(failure.retry_after_seconds, LONGEST_BACKOFF_SECONDS))
        stored.update(paused_until=timezone.now() + wait)


def _note_failure(delivery: Delivery, error: str) -> None:
    wait = timedelta(seconds=min(2**delivery.failures, LONGEST_BACKOFF_SECONDS))
    due_at = timezone.now() + wait if delivery.failures + 1 < MAX_FAILURES else None
    Delivery.objects.filter(pk=delivery.pk).update(
        failures=delivery.failures + 1, last_error=error, due_at=due_at
    )
