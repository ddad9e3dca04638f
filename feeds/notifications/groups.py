"""Notifications in groups: the likes of one post on one day are one, as are reposts and follows."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from core.db.paging import Cursor, Page
from feeds.notifications.rows import Group, Kind, NotificationFilter, Row
from feeds.notifications.selectors import (
    ALL,
    LoadedNotification,
    no_such_notification,
    notifications,
)

GROUPED = (Kind.LIKE, Kind.REPOST, Kind.FOLLOW)
# A page of groups ends once it has read this many notifications. The next goes on with the rest.
MOST_ON_A_PAGE = 200

_KEY = re.compile(rf"({'|'.join(GROUPED)})-([0-9]{{1,18}})-([0-9]{{8}})|ungrouped-([0-9]{{1,18}})")

Members = list[LoadedNotification]
"""Those of one group's notifications that are on a page, newest first."""


def key_of(row: Row, grouped: Collection[str] = GROUPED) -> str:
    if row.kind in GROUPED and row.kind in grouped:
        return f"{row.kind}-{row.post_id}-{row.group.day:%Y%m%d}"
    return f"ungrouped-{row.id}"


def named_by(key: str) -> Group | int:
    """The group, or the id of the lone notification, that has this key. Raises `NotFound`."""
    if found := _KEY.fullmatch(key):
        kind, post_id, day, lone_id = found.groups()
        with suppress(ValueError):
            return int(lone_id) if lone_id else Group(kind, int(post_id), date.fromisoformat(day))
    raise no_such_notification()


def groups(
    recipient_id: int,
    cursor: Cursor,
    which: NotificationFilter = ALL,
    grouped: Collection[str] = GROUPED,
) -> Page[Members]:
    """One page of them, whose cursors are notifications' ids. Each notification is on one page."""
    found: dict[str, Members] = {}
    stopped_at = last_id = None
    for each in _in_order(recipient_id, cursor, which):
        if isinstance(each, int):
            stopped_at = each
        elif (key := key_of(each.row, grouped)) in found or len(found) < cursor.limit:
            found.setdefault(key, []).append(each)
            last_id = each.id
        else:
            stopped_at = last_id
            break
    items = [sorted(members, key=lambda each: -each.id) for members in found.values()]
    items.sort(key=lambda members: -members[0].id)
    top = items[0][0].id if items else None
    bottom = min((members[-1].id for members in items), default=None)
    return cursor.page(items, top=top, bottom=bottom, stopped_at=stopped_at)


def _in_order(
    recipient_id: int, cursor: Cursor, which: NotificationFilter
) -> Iterator[LoadedNotification | int]:
    """Notifications from the cursor on and then, unless the list ends, the id to go on from."""
    is_upwards, left = cursor.min_id is not None, MOST_ON_A_PAGE
    cursor = replace(cursor, limit=cursor.limit + 1)
    while True:
        page = notifications(recipient_id, cursor, which)
        yield from page.items[::-1] if is_upwards else page.items
        is_full, left = len(page.items) == cursor.limit, left - len(page.items)
        if not (edge := page.previous_id if is_upwards else page.next_id):
            return
        if not (is_full and left > 0):
            yield edge
            return
        bound = {"min_id" if is_upwards else "max_id": edge}
        cursor = replace(cursor, limit=min(2 * cursor.limit, left), **bound)
