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
    rows_of,
    shown,
    up_to_committed,
)

GROUPED = (Kind.LIKE, Kind.REPOST, Kind.FOLLOW)
# A page of groups ends once it has read this many notifications. The next goes on with the rest.
MOST_ON_A_PAGE = 200

_KEY = re.compile(rf"({'|'.join(GROUPED)})-([0-9]{{1,18}})-([0-9]{{8}})|ungrouped-([0-9]{{1,18}})")

Members = list[LoadedNotification]
"""Those of one group's notifications that are on a page, newest first."""


def key_of(row: Row, grouped: Collection[str] = GROUPED) -> str:
    if row.kind in GROUPED and row.kind in grouped:
        return f"{row.kind}-{row.post_id}-{row.group.day.isoformat().replace('-', '')}"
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
    window = replace(up_to_committed(recipient_id, cursor).window, size=MOST_ON_A_PAGE)
    rows = rows_of(recipient_id).within(window, which)
    stopped_at = rows[-1].id if len(rows) == window.size else None
    found: dict[str, Members] = {}
    last_id = None
    for each in _loaded(recipient_id, rows, which, _enough(rows, cursor.limit, grouped)):
        if (key := key_of(each.row, grouped)) not in found and len(found) == cursor.limit:
            stopped_at = last_id
            break
        found.setdefault(key, []).append(each)
        last_id = each.id
    items = [sorted(members, key=lambda each: -each.id) for members in found.values()]
    items.sort(key=lambda members: -members[0].id)
    top = items[0][0].id if items else None
    bottom = min((members[-1].id for members in items), default=None)
    return cursor.page(items, top=top, bottom=bottom, stopped_at=stopped_at)


def _enough(rows: list[Row], limit: int, grouped: Collection[str]) -> int:
    """How many of the rows fill a page and show that there is more, if the rules keep them all."""
    keys = set()
    for count, row in enumerate(rows, 1):
        keys.add(key_of(row, grouped))
        if len(keys) > limit:
            return count
    return len(rows)


def _loaded(
    recipient_id: int, rows: list[Row], which: NotificationFilter, enough: int
) -> Iterator[LoadedNotification]:
    """The rest are loaded only if they are asked for."""
    for some in (rows[:enough], rows[enough:]):
        yield from shown(recipient_id, some, which).values()
