"""Blocks, mutes, filters and visibility apply here, at each reading."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.profiles.selectors import account_by_id, accounts_by_id
from core.db.paging import Cursor, Page, Pager
from core.errors import NotFound
from feeds.models import FilterContext, Marker
from feeds.notifications.rows import Kind, NotificationFilter, Row, Rows, last_committed_id
from feeds.posts.selectors.filtering import filtered
from feeds.posts.selectors.loading import LoadedPost, Posts
from feeds.posts.selectors.reading import read_posts
from feeds.posts.selectors.visibility import visible_posts
from follows.relations.selectors import Relationship, relationships_by_id

Timeline = Marker.Timeline
ALL = NotificationFilter()
_FILTERS = filtered(FilterContext.NOTIFICATIONS)
ReadPosts = Callable[[int, Collection[int]], Posts]


class LoadedNotification(NamedTuple):
    row: Row
    actor: Relationship
    post: LoadedPost | None

    @property
    def id(self) -> int:
        return self.row.id


def notifications(
    recipient_id: int, cursor: Cursor, which: NotificationFilter = ALL
) -> Page[LoadedNotification]:
    """One page of them. A poll from the highest id on it misses none."""
    return _page(rows_of(recipient_id), up_to_committed(recipient_id, cursor), which)


def unmailed(
    recipient_id: int, marker: str, limit: int, which: NotificationFilter
) -> Page[LoadedNotification]:
    """Those that are unread, and stand above the marker of a kind of mail."""
    with transaction.atomic():
        cursor = up_to_committed(recipient_id, Cursor(limit))
        transaction.set_rollback(True)  # Or its lock would last until the mail has gone.
    return _page(rows_of(recipient_id, [Timeline.NOTIFICATIONS, marker]), cursor, which)


def unread(recipient_id: int, cursor: Cursor, which: NotificationFilter = ALL) -> list[Row]:
    """One page of those that stand above the marker, to be counted."""
    source = rows_of(recipient_id, [Timeline.NOTIFICATIONS])
    return [each.row for each in _page(source, cursor, which, visible_posts)]


def one_notification(recipient_id: int, notification_id: int) -> LoadedNotification:
    """Raises `NotFound`."""
    if found := notification_if_shown(recipient_id, notification_id):
        return found
    raise no_such_notification()


def notification_if_shown(
    recipient_id: int, notification_id: int, above: Collection[str] = ()
) -> LoadedNotification | None:
    """If its recipient is present and would be shown it now, and it stands above these markers."""
    if not accounts_by_id([recipient_id]):
        return None
    only = Cursor(1, max_id=notification_id + 1, since_id=notification_id - 1)
    return next(iter(_page(rows_of(recipient_id, above), only, ALL)), None)


def no_such_notification() -> NotFound:
    return NotFound(_("You have no such notification."))


def rows_of(recipient_id: int, above: Collection[str] = ()) -> Rows:
    """Those that are not cleared, and stand above these markers too."""
    only_from_followed = account_by_id(recipient_id).hears_only_followed
    return Rows(recipient_id, only_from_followed, [Timeline.CLEARED, *above])


def up_to_committed(recipient_id: int, cursor: Cursor) -> Cursor:
    return replace(cursor, max_id=min(cursor.window.below, last_committed_id(recipient_id) + 1))


def _page(
    source: Rows, cursor: Cursor, which: NotificationFilter, read: ReadPosts = read_posts
) -> Page[LoadedNotification]:
    pager = Pager[LoadedNotification](cursor)
    while window := pager.window:
        rows = source.within(window, which)
        pager.add({row.id: row.id for row in rows}, shown(source.recipient_id, rows, which, read))
    return pager.page


def shown(
    recipient_id: int, rows: list[Row], which: NotificationFilter, read: ReadPosts = read_posts
) -> dict[int, LoadedNotification]:
    """Load these rows, and keep those that pass the rules of notifications and of their posts."""
    posts = _FILTERS(read(recipient_id, {row.post_id for row in rows if row.post_id}))
    actors = relationships_by_id(recipient_id, {row.actor_id for row in rows})
    return {
        row.id: LoadedNotification(row, actor, post)
        for row in rows
        if (actor := actors.get(row.actor_id))
        and not (actor.is_blocked or actor.mine.mutes_notifications)
        and ((post := posts.get(row.post_id)) or not row.post_id)
        and (row.kind != Kind.MENTION or (post and post.row.addresses(recipient_id)))
        and (row.kind != Kind.QUOTE or (post and post.row.quoted_id))
        and (
            row.kind != Kind.REQUEST
            or actor.theirs.requests
            or (row.outcome and which.with_answered)
        )
    }
