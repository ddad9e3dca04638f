"""A scheduled post's row goes in the transaction that publishes it, so it goes out once."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.states import lock_own_account
from core import outbox
from core.db import locks
from core.errors import NotFound, Refused
from feeds.media import services as media
from feeds.models import Image, Post, ScheduledPost
from feeds.posts.scheduled.selectors import no_such_scheduled_post
from feeds.posts.selectors.refs import post_ids_with
from feeds.posts.services import publishing
from feeds.signals import scheduled_post_failed

MAX_SCHEDULED = 300
FARTHEST = timedelta(days=2 * 366)
BATCH = 500


def schedule(
    *, author_id: int, due_at: datetime, request_key: str = "", **terms: Any
) -> ScheduledPost:
    """`terms` are those of `publish`. A repeated key or ref gives the first. Raises `Refused`."""
    key, own = publishing.stored_key(request_key), ScheduledPost.objects.filter(author_id=author_id)
    with transaction.atomic():
        lock_own_account(author_id, terms.get("topic_ids", ()))
        if key and (first := own.filter(request_key=key).first()):
            return first
        if terms.get("ref") and (first := own.filter(terms__ref=terms["ref"]).first()):
            return first
        _require_ahead(due_at)
        _require_free_ref(author_id, terms)
        if own.count() >= MAX_SCHEDULED:
            raise Refused(_("You can schedule %(limit)d posts at most."), limit=MAX_SCHEDULED)
        terms |= _rehearsed(author_id, terms)
        row = own.create(author_id=author_id, due_at=due_at, terms=terms, request_key=key)
        media.unused(author_id).filter(pk__in=terms["image_ids"]).update(scheduled_id=row.pk)
        return row


@transaction.atomic
def reschedule(*, author_id: int, scheduled_id: int, due_at: datetime) -> ScheduledPost:
    """One that could not be sent is tried again then, if it could be sent now. Raises `Refused`."""
    row = _locked(author_id, scheduled_id)
    _require_ahead(due_at)
    with transaction.atomic():
        if fault := row.fault and _fault_in_sending(row):
            raise Refused(fault)
        transaction.set_rollback(True)
    row.due_at, row.is_queued, row.fault = due_at, False, ""
    row.save()
    return row


@transaction.atomic
def cancel(*, author_id: int, scheduled_id: int) -> None:
    """Its images can go into another post for a day. Raises `NotFound`."""
    _remove(_locked(author_id, scheduled_id))


@transaction.atomic
def cancel_by_ref(*, author_id: int, ref: str) -> None:
    lock_own_account(author_id)
    for row in ScheduledPost.objects.filter(author_id=author_id, terms__ref=ref):
        _remove(row)


def start_due() -> None:
    """However long they have been due."""
    due = ScheduledPost.objects.filter(is_queued=False, due_at__lte=timezone.now())
    with outbox.atomic(outbox.SITE):
        rows = list(due.order_by("due_at", "pk").select_for_update(skip_locked=True)[:BATCH])
        ScheduledPost.objects.filter(pk__in=[row.pk for row in rows]).update(is_queued=True)
        for author_id in {row.author_id for row in rows}:
            outbox.enqueue(send_due, account_id=author_id)


@outbox.handler("feeds.send_scheduled")
def send_due(progress: int | None, *, account_id: int) -> int | None:
    """One at a time, so that an account's posts keep their order after an outage."""
    queued = ScheduledPost.objects.filter(author_id=account_id, is_queued=True, fault="")
    if (first := queued.order_by("due_at", "pk").first()) is None:
        return None
    locks.acquire(shared=[account_id, *_topic_ids(first)], quotas=[account_id])
    if (row := queued.filter(pk=first.pk).select_for_update().first()) is None:
        return outbox.AGAIN
    with translation.override(row.author.language or None):
        if fault := _fault_in_sending(row):
            queued.filter(pk=row.pk).update(fault=fault)
            scheduled_post_failed.send(ScheduledPost, author_id=account_id)
    return outbox.AGAIN


def _fault_in_sending(row: ScheduledPost) -> str:
    if row.author.state != User.State.PRESENT:
        return _("Your account was suspended at the time.")
    try:
        with transaction.atomic():
            _require_free_ref(row.author_id, row.terms)
            _remove(row)
            publishing.publish(author_id=row.author_id, **row.terms)
    except NotFound:
        return _("The post that it answers or quotes is gone, or no longer for you to see.")
    except Refused as refusal:
        return str(refusal)
    return ""


def _rehearsed(author_id: int, terms: dict[str, Any]) -> dict[str, Any]:
    """Publish it and take that back, so that it meets every rule now. Gives what that settled."""
    with transaction.atomic():
        post = Post.objects.get(pk=publishing.publish(author_id=author_id, **terms))
        transaction.set_rollback(True)
    settled = ("text", "warning", "visibility", "quote_policy", "image_ids")
    # By id, since a name may be someone else's by then.
    return {name: getattr(post, name) for name in settled} | {"to": [*post.mentions.values()]}


def _require_ahead(due_at: datetime) -> None:
    if not timedelta() < due_at - timezone.now() <= FARTHEST:
        message = _("Choose a time that is still to come, within two years.")
        raise Refused(message, parameter="scheduled_at")


def _require_free_ref(author_id: int, terms: dict[str, Any]) -> None:
    if terms.get("ref") and post_ids_with(author_id, terms["ref"]):
        raise Refused(_("A post with that ref is already published."), parameter="ref")


def _topic_ids(*rows: ScheduledPost) -> list[int]:
    return [id for row in rows for id in row.terms.get("topic_ids", ())]


def _locked(author_id: int, scheduled_id: int) -> ScheduledPost:
    own = ScheduledPost.objects.filter(author_id=author_id, pk=scheduled_id)
    lock_own_account(author_id, _topic_ids(*own))
    if row := own.select_for_update().first():
        return row
    raise no_such_scheduled_post()


def _remove(row: ScheduledPost) -> None:
    media.detach(Image.objects.filter(pk__in=row.terms["image_ids"], scheduled_id=row.pk))
    ScheduledPost.objects.filter(pk=row.pk).delete()
