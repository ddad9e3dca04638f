"""Blocks, mutes and visibility apply here, at each reading."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from feeds.models import Marker, Notification
from feeds.posts.marks import marked_entries
from feeds.posts.selectors import Entry
from follows.relations.selectors import Relationship, relationships_by_id
from socialgraph.core.errors import NotFound
from socialgraph.core.paging import Cursor, Page, Window, fill_page

Kind = Notification.Kind


@dataclass(frozen=True, slots=True)
class Notice:
    id: int
    kind: str
    created_at: datetime
    actor: Relationship
    entry: Entry | None


@dataclass(frozen=True)
class Which:
    types: Collection[str] = ()
    exclude_types: Collection[str] = ()
    account_id: int | None = None

    def __call__(self, row: Notification) -> bool:
        return (
            (not self.types or row.kind in self.types)
            and row.kind not in self.exclude_types
            and self.account_id in (None, row.actor_id)
        )


ALL = Which()


def notices(recipient_id: int, cursor: Cursor, which: Which = ALL) -> Page[Notice]:
    return _page(recipient_id, cursor, which, [Marker.Timeline.CLEARED])


def unread_count(recipient_id: int, limit: int, which: Which = ALL) -> int:
    """How many stand above the marker, up to `limit`."""
    markers = [Marker.Timeline.CLEARED, Marker.Timeline.NOTIFICATIONS]
    return len(_page(recipient_id, Cursor(limit), which, markers).items)


def notice(recipient_id: int, notification_id: int) -> Notice:
    """Raises `NotFound`."""
    for found in notices(
        recipient_id, Cursor(1, max_id=notification_id + 1, since_id=notification_id - 1)
    ):
        return found
    raise NotFound(_("You have no such notification."))


def _page(recipient_id: int, cursor: Cursor, which: Which, above: Collection[str]) -> Page[Notice]:
    markers = Marker.objects.filter(account_id=recipient_id, timeline__in=above)
    highest = markers.order_by("-last_read_id").values("last_read_id")[:1]
    uncleared = Notification.objects.filter(id__gt=Coalesce(Subquery(highest), 0))
    rows: dict[int, Notification] = {}

    def candidates(window: Window) -> dict[int, int]:
        found = window.select(uncleared, recipient_id=recipient_id)
        rows.update((row.pk, row) for row in found)
        return {row.pk: row.pk for row in found}

    def admit(ids: list[int]) -> dict[int, Notice]:
        return _judged(recipient_id, [rows[id] for id in ids if which(rows[id])])

    return fill_page(cursor, candidates, admit)


def _judged(recipient_id: int, rows: list[Notification]) -> dict[int, Notice]:
    rows = [row for row in rows if not (row.is_dismissed or row.is_undone)]
    entries = marked_entries(recipient_id, {row.post_id for row in rows if row.post_id})
    actors = relationships_by_id(recipient_id, {row.actor_id for row in rows})
    return {
        row.pk: Notice(row.pk, row.kind, row.created_at, actor, entries.get(row.post_id))
        for row in rows
        if (actor := actors.get(row.actor_id))
        and not (actor.is_blocked or actor.mine.mutes_notifications)
        and (row.post_id in entries or not row.post_id)
        and (actor.theirs.requests or row.kind != Kind.REQUEST)
    }
