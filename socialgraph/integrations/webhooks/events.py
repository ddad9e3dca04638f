"""Stores an event for each webhook that wants it, inside a write. It holds ids, and no text."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple
from uuid import uuid4

from django.utils import timezone

from accounts.models import ServiceAccount
from core import outbox
from core.api.entities import Json
from core.db import sql
from core.text.times import timestamp
from socialgraph.integrations.models import Delivery
from socialgraph.integrations.webhooks.jobs import deliver

# Not by the ORM: see `sql.prepared`.
_ACTIVE = """
    SELECT id, key_id, events FROM webhook
    WHERE is_active AND NOT EXISTS (SELECT FROM service_key WHERE id = key_id AND NOT is_active)
"""


class Happening(NamedTuple):
    roles: Mapping[str, int | list[int]]
    """The accounts that took part."""
    facts: Json = {}
    concerns: Collection[int] = ()
    """The accounts whose keys may hear of it, if that is not all who took part."""

    @property
    def account_ids(self) -> list[int]:
        return [
            id for ids in self.roles.values() for id in (ids if isinstance(ids, list) else [ids])
        ]


def listening(event: str) -> dict[int, int | None]:
    """The webhooks that want it, each with the id of its key."""
    return {id: key_id for id, key_id, events in outbox.once(_active) if event in events}


def _active() -> list[tuple[int, int | None, list[str]]]:
    return sql.prepared(_ACTIVE, [])


def announce(event: str, happenings: Iterable[Happening]) -> None:
    if not (keys_by_webhook := listening(event)):
        return
    happenings = list(happenings)
    account_ids = {id for each in happenings for id in (*each.account_ids, *each.concerns)}
    rows = ServiceAccount.objects.still_held().filter(account_id__in=account_ids)
    known, deliveries = {row.account_id: row for row in rows}, []
    for each in happenings:
        event_id, head = uuid4(), {"type": event, "timestamp": timestamp(timezone.now())}
        key_ids = {known[id].key_id for id in each.concerns or each.account_ids if id in known}
        deliveries += [
            Delivery(webhook_id=id, event_id=event_id, body=_body(head, each, known, key_id))
            for id, key_id in keys_by_webhook.items()
            if key_id is None or key_id in key_ids
        ]
    Delivery.objects.bulk_create(deliveries)
    for id in {delivery.webhook_id for delivery in deliveries}:
        outbox.enqueue(deliver, webhook_id=id)


def _body(
    head: Json, happening: Happening, known: Mapping[int, ServiceAccount], key_id: int | None
) -> str:
    def account(id: int) -> Json:
        """An external id is unique only together with its key, and is not another key's to know."""
        row = known.get(id)
        shown = row if row and key_id in (None, row.key_id) else None
        return {
            "id": str(id),
            "external_id": shown and shown.external_id,
            "service_key_id": shown and str(shown.key_id),
        }

    accounts = {
        role: list(map(account, ids)) if isinstance(ids, list) else account(ids)
        for role, ids in happening.roles.items()
    }
    return json.dumps(head | {"data": happening.facts | accounts})
