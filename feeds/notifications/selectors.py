"""Blocks, mutes and visibility apply here, at each reading."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from accounts.profiles.selectors import account_by_id
from core.db import locks, sql
from core.db.paging import Cursor, Page, Pager, Window
from core.errors import NotFound
from feeds.models import Marker, Notification
from feeds.posts.selectors.loading import LoadedPost, Posts
from feeds.posts.selectors.reading import read_posts
from follows.models import Follow
from follows.relations.selectors import Relationship, hides_notifications_from, relationships_by_id

Kind = Notification.Kind
_LAST_COMMITTED = f"""
    SELECT coalesce(pg_sequence_last_value('notification_id_seq'), 0)
    FROM pg_advisory_xact_lock({locks.NOTIFICATIONS}, hashint8(%s))
"""


@dataclass(frozen=True, slots=True)
class LoadedNotification:
    id: int
    kind: str
    created_at: datetime
    actor: Relationship
    post: LoadedPost | None


@dataclass(frozen=True)
class NotificationFilter:
    types: Collection[str] = ()
    exclude_types: Collection[str] = ()
    account_id: int | None = None

    def select(
        self, rows: QuerySet[Notification], window: Window, recipient_id: int
    ) -> list[Notification]:
        """The rows in a window that match.

        Each kind has a query of its own, so that an index finds a mention under a million follows.
        """
        kinds = set(Kind.values).intersection(self.types or Kind.values) - set(self.exclude_types)
        parts: list[dict[str, Any]] = [{}]
        if self.account_id is not None:
            rows = rows.filter(actor_id=self.account_id, kind__in=kinds)
        elif len(kinds) < len(Kind):
            parts = [{"kind": kind} for kind in kinds]
        found = {
            row.pk: row
            for part in parts
            for row in window.select(rows, recipient_id=recipient_id, **part)
        }
        return [found[id] for id in window.of_ids(found)]


ALL = NotificationFilter()


def notifications(
    recipient_id: int, cursor: Cursor, which: NotificationFilter = ALL
) -> Page[LoadedNotification]:
    """One page of them. A poll from the highest id on it misses none."""
    cursor = _up_to_committed(recipient_id, cursor)
    return _page(recipient_id, cursor, which, [Marker.Timeline.CLEARED])


def undigested(
    recipient_id: int, limit: int, which: NotificationFilter
) -> Page[LoadedNotification]:
    """Those that are unread, and were in no earlier digest."""
    markers = [Marker.Timeline.CLEARED, Marker.Timeline.NOTIFICATIONS, Marker.Timeline.DIGEST]
    with transaction.atomic():
        cursor = _up_to_committed(recipient_id, Cursor(limit))
        transaction.set_rollback(True)  # Or its lock would last for the whole batch of digests.
    return _page(recipient_id, cursor, which, markers)


def unread_count(recipient_id: int, limit: int, which: NotificationFilter = ALL) -> int:
    """How many stand above the marker, up to `limit`."""
    markers = [Marker.Timeline.CLEARED, Marker.Timeline.NOTIFICATIONS]
    return len(_page(recipient_id, Cursor(limit), which, markers).items)


def one_notification(recipient_id: int, notification_id: int) -> LoadedNotification:
    """Raises `NotFound`."""
    only = Cursor(1, max_id=notification_id + 1, since_id=notification_id - 1)
    for found in notifications(recipient_id, only):
        return found
    raise NotFound(_("You have no such notification."))


def _up_to_committed(recipient_id: int, cursor: Cursor) -> Cursor:
    return replace(cursor, max_id=min(cursor.window.below, last_committed_id(recipient_id) + 1))


def _page(
    recipient_id: int, cursor: Cursor, which: NotificationFilter, above: Collection[str]
) -> Page[LoadedNotification]:
    markers = Marker.objects.filter(account_id=recipient_id, timeline__in=above)
    highest = markers.order_by("-last_read_id").values("last_read_id")[:1]
    # The rules leave these out too, but a flood from one such account would use up the budget.
    live = Notification.objects.filter(
        id__gt=Coalesce(Subquery(highest), 0), is_dismissed=False, is_undone=False
    ).exclude(hides_notifications_from(recipient_id, OuterRef("actor_id")))
    if account_by_id(recipient_id).hears_only_followed:
        followed = Follow.objects.filter(follower_id=recipient_id)
        live = live.filter(actor_id__in=followed.values("followee_id"))
    pager = Pager[LoadedNotification](cursor)
    while window := pager.window:
        rows = which.select(live, window, recipient_id)
        posts = read_posts(recipient_id, {row.post_id for row in rows if row.post_id})
        actors = relationships_by_id(recipient_id, {row.actor_id for row in rows})
        pager.add({row.pk: row.pk for row in rows}, _shown(rows, posts, actors))
    return pager.page


def last_committed_id(recipient_id: int) -> int:
    """An id at or above all of an account's notifications, and below any that is still to commit.

    It waits for the writes that have taken an id. They share their lock, so a popular account's
    likes and follows wait only for such a reading, and not for each other.
    """
    return int(sql.prepared(_LAST_COMMITTED, [recipient_id])[0][0])


def _shown(
    rows: list[Notification], posts: Posts, actors: Mapping[int, Relationship]
) -> dict[int, LoadedNotification]:
    """The rules of notifications, beyond those of their posts."""
    return {
        row.pk: LoadedNotification(row.pk, row.kind, row.created_at, actor, posts.get(row.post_id))
        for row in rows
        if (actor := actors.get(row.actor_id))
        and not (actor.is_blocked or actor.mine.mutes_notifications)
        and (row.post_id in posts or not row.post_id)
        and (actor.theirs.requests or row.kind != Kind.REQUEST)
        and (row.kind != Kind.MENTION or posts[row.post_id].row.addresses(row.recipient_id))
    }
