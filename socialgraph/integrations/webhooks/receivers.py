"""Turns the domain's signals into events, inside the write. An event holds ids, and no text."""

import json
from collections.abc import Sequence
from uuid import uuid4

from django.dispatch import Signal, receiver
from django.utils import timezone

from accounts.models import ServiceAccount
from accounts.signals import account_deleted
from core import outbox
from core.api.entities import Json
from core.db import sql
from core.text.times import timestamp

# So that the apps' own receivers run before these, whatever the order of INSTALLED_APPS.
from feeds import receivers as _apps_first  # noqa: F401
from feeds.models import Post
from feeds.signals import post_published, posts_deleted
from follows.signals import FollowRow, blocked, followed, requested, unfollowed
from socialgraph.integrations.models import Delivery, Webhook
from socialgraph.integrations.webhooks.jobs import deliver

Event = Webhook.Event

_FOLLOW_EVENTS = {
    followed: Event.FOLLOWED,
    unfollowed: Event.UNFOLLOWED,
    requested: Event.REQUESTED,
}

# Not by the ORM: see `sql.prepared`.
_LISTENING = "SELECT id FROM webhook WHERE is_active AND %s = ANY(events)"


@receiver(list(_FOLLOW_EVENTS))
def announce_follows(*, signal: Signal, follows: Sequence[FollowRow], **kwargs: object) -> None:
    roles = [{"follower": row.follower_id, "followee": row.followee_id} for row in follows]
    _announce(_FOLLOW_EVENTS[signal], [(each, {}) for each in roles])


@receiver(blocked)
def announce_block(*, account_id: int, target_id: int, **kwargs: object) -> None:
    _announce(Event.BLOCKED, [({"account": account_id, "target": target_id}, {})])


@receiver(post_published)
def announce_post(*, post: Post, **kwargs: object) -> None:
    _announce(Event.POSTED, [_post_facts(post)])


@receiver(posts_deleted)
def announce_deleted_posts(*, posts: Sequence[Post], **kwargs: object) -> None:
    _announce(Event.POST_DELETED, list(map(_post_facts, posts)))


@receiver(account_deleted)
def announce_deleted_account(*, account_id: int, **kwargs: object) -> None:
    _announce(Event.ACCOUNT_DELETED, [({"account": account_id}, {})])


def _post_facts(post: Post) -> tuple[dict[str, int], Json]:
    return {"account": post.author_id}, {
        "id": str(post.pk),
        "ref": post.ref or None,
        "visibility": post.visibility,
        "in_reply_to_id": post.parent_id and str(post.parent_id),
        "reblog_of_id": post.original_id and str(post.original_id),
    }


def _announce(event: str, happenings: Sequence[tuple[dict[str, int], Json]]) -> None:
    """Each is the accounts that took part, by their roles, and its other facts."""
    if not (webhook_ids := [id for (id,) in sql.prepared(_LISTENING, [str(event)])]):
        return
    account_ids = {id for roles, _ in happenings for id in roles.values()}
    known = ServiceAccount.objects.filter(account_id__in=account_ids)
    outside = {row.account_id: row for row in known}
    deliveries = []
    for roles, facts in happenings:
        accounts = {role: _account_json(id, outside.get(id)) for role, id in roles.items()}
        body = json.dumps(
            {"type": event, "timestamp": timestamp(timezone.now()), "data": facts | accounts}
        )
        event_id = uuid4()
        deliveries += [Delivery(webhook_id=id, event_id=event_id, body=body) for id in webhook_ids]
    Delivery.objects.bulk_create(deliveries)
    for id in webhook_ids:
        outbox.enqueue(deliver, webhook_id=id)


def _account_json(id: int, known: ServiceAccount | None) -> Json:
    """An external id is unique only together with its key."""
    return {
        "id": str(id),
        "external_id": known and known.external_id,
        "service_key_id": known and str(known.key_id),
    }
