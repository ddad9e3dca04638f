"""Blocks, mutes and visibility apply here, at each reading."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.profiles.selectors import account_by_id
from feeds.models import Marker, Notification
from feeds.posts.marks import marked_entries
from feeds.posts.selectors import Entry
from follows.models import Follow
from follows.relations.selectors import Relationship, relationships_by_id
from follows.restrictions.selectors import is_unheard
from socialgraph.core import locks, sql
from socialgraph.core.errors import NotFound
from socialgraph.core.paging import Cursor, Page, Window, fill_page

Kind = Notification.Kind
_SETTLED = f"""
    SELECT coalesce(pg_sequence_last_value('notification_id_seq'), 0)
    FROM pg_advisory_xact_lock({locks.NOTIFICATIONS}, hashint8(%s))
"""


@dataclass(frozen=True, slots=True)
class Notice:
    id: int
    kind: str
    created_at: datetime
    actor: Relationship
    entry: Entry | None


@dataclass(frozen=True)
class NoticeFilter:
    types: Collection[str] = ()
    exclude_types: Collection[str] = ()
    account_id: int | None = None

    def parts(
        self, rows: QuerySet[Notification]
    ) -> list[tuple[QuerySet[Notification], dict[str, Any]]]:
        """One for each kind, so that an index finds a mention under a million follows."""
        kinds = set(Kind.values).intersection(self.types or Kind.values) - set(self.exclude_types)
        if self.account_id is not None:
            return [(rows.filter(actor_id=self.account_id, kind__in=kinds), {})]
        return (
            [(rows, {})] if len(kinds) == len(Kind) else [(rows, {"kind": kind}) for kind in kinds]
        )


ALL = NoticeFilter()


def notices(recipient_id: int, cursor: Cursor, which: NoticeFilter = ALL) -> Page[Notice]:
    """A poll from the highest id on a page misses none."""
    return _page(recipient_id, _settled(recipient_id, cursor), which, [Marker.Timeline.CLEARED])


def undigested(recipient_id: int, limit: int, which: NoticeFilter) -> Page[Notice]:
    """Those that are unread, and were in no earlier digest."""
    markers = [Marker.Timeline.CLEARED, Marker.Timeline.NOTIFICATIONS, Marker.Timeline.DIGEST]
    with transaction.atomic():
        cursor = _settled(recipient_id, Cursor(limit))
        transaction.set_rollback(True)  # Or its lock would last for the whole batch of digests.
    return _page(recipient_id, cursor, which, markers)


def unread_count(recipient_id: int, limit: int, which: NoticeFilter = ALL) -> int:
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


def _settled(recipient_id: int, cursor: Cursor) -> Cursor:
    return replace(cursor, max_id=min(cursor.window.below, settled_id(recipient_id) + 1))


def _page(
    recipient_id: int, cursor: Cursor, which: NoticeFilter, above: Collection[str]
) -> Page[Notice]:
    markers = Marker.objects.filter(account_id=recipient_id, timeline__in=above)
    highest = markers.order_by("-last_read_id").values("last_read_id")[:1]
    # The rules leave these out too, but a flood from one such account would use up the budget.
    live = Notification.objects.filter(
        id__gt=Coalesce(Subquery(highest), 0), is_dismissed=False, is_undone=False
    ).exclude(is_unheard(recipient_id, OuterRef("actor_id")))
    if account_by_id(recipient_id).hears_only_followed:
        followed = Follow.objects.filter(follower_id=recipient_id)
        live = live.filter(actor_id__in=followed.values("followee_id"))
    rows: dict[int, Notification] = {}

    def candidates(window: Window) -> dict[int, int]:
        found = {
            row.pk: row
            for part, owner in which.parts(live)
            for row in window.select(part, recipient_id=recipient_id, **owner)
        }
        rows.update(found)
        return {id: id for id in window.of_ids(found)}

    return fill_page(
        cursor, candidates, lambda ids: _judged(recipient_id, [rows[id] for id in ids])
    )


def settled_id(recipient_id: int) -> int:
    """An id at or above all of an account's notifications, and below any that is still to commit.

    It waits for the writes that have taken an id. They share their lock, so a popular account's
    likes and follows wait only for such a reading, and not for each other.
    """
    return int(sql.lookup(_SETTLED, [recipient_id])[0][0])


def _judged(recipient_id: int, rows: list[Notification]) -> dict[int, Notice]:
    entries = marked_entries(recipient_id, {row.post_id for row in rows if row.post_id})
    actors = relationships_by_id(recipient_id, {row.actor_id for row in rows})
    return {
        row.pk: Notice(row.pk, row.kind, row.created_at, actor, entries.get(row.post_id))
        for row in rows
        if (actor := actors.get(row.actor_id))
        and not (actor.is_blocked or actor.mine.mutes_notifications)
        and (row.post_id in entries or not row.post_id)
        and (actor.theirs.requests or row.kind != Kind.REQUEST)
        and (row.kind != Kind.MENTION or entries[row.post_id].post.addresses(recipient_id))
    }
