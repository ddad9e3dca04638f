"""The candidates of a list of notifications, from SQL.

The bell asks on every page, and the ORM would take longer to write that query than all the rest.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import NamedTuple

from core.db import locks, sql
from core.db.paging import Window
from feeds.models import Marker, Notification
from follows.index.selectors import followee_ids_of

Kind = Notification.Kind

# A group counts, and lists, this many of its latest notifications.
LARGEST_GROUP = 1_000
# For whoever hears only of their follows: past this many, each follow's are looked up instead.
CROWD = 2_000

_LAST_COMMITTED = f"""
    SELECT coalesce(pg_sequence_last_value('notification_id_seq'), 0)
    FROM pg_advisory_xact_lock({locks.NOTIFICATIONS}, hashint8(%s))
"""
_IS_LIVE = "NOT (is_dismissed OR is_undone OR is_silenced)"
_IS_ABOVE_MARKERS = """id > (
    SELECT coalesce(max(last_read_id), %(above)s) FROM marker
    WHERE account_id = %(me)s AND timeline = ANY(%(markers)s) AND last_read_id > %(above)s
)"""
_OWN = f"recipient_id = ANY(ARRAY[%(me)s::bigint]) AND {_IS_LIVE} AND {_IS_ABOVE_MARKERS}"
# The rules leave the blocked and the muted out too, but a flood from one would use up the budget.
_LIVE = f"""
    {_OWN}
    AND NOT EXISTS (SELECT FROM block WHERE account_id = %(me)s AND target_id = actor_id OFFSET 0)
    AND NOT EXISTS (SELECT FROM block WHERE account_id = actor_id AND target_id = %(me)s OFFSET 0)
    AND NOT EXISTS (
        SELECT FROM mute WHERE account_id = %(me)s AND target_id = actor_id
        AND hides_notifications AND (expires_at <= %(now)s) IS NOT TRUE OFFSET 0
    )
"""
_FROM_FOLLOWED = """
    AND actor_id IN (SELECT followee_id FROM follow WHERE follower_id = %(me)s UNION SELECT %(me)s)
"""
# This offset and the next two limits are hidden from the planner, as in `sql.first`.
_IS_CROWDED = f"""
    SELECT id FROM notification WHERE {_OWN} AND id < %(below)s
    ORDER BY recipient_id, id OFFSET (SELECT {CROWD}) LIMIT 1
"""
_BY_FOLLOWS = f"""(
    SELECT own.* FROM unnest((SELECT %(actor_ids)s::bigint[])) AS actor (id), LATERAL (
        SELECT * FROM notification WHERE actor_id = ANY(ARRAY[actor.id]) AND recipient_id = %(me)s
        AND {_IS_LIVE} AND {_IS_ABOVE_MARKERS} AND id < %(below)s AND kind = ANY(%(kinds)s)
        ORDER BY actor_id {{order}}, is_silenced {{order}}, id {{order}} LIMIT (SELECT %(size)s)
    ) AS own
) AS notification"""
# ANY with ORDER BY holds the planner to an index by recipient: see `Window.select`.
_WINDOW = """
    SELECT id, kind, actor_id, post_id, created_at, outcome FROM {source}
    WHERE {live} AND id < %(below)s AND kind = ANY(%(kinds)s) {narrowed}
    ORDER BY recipient_id {order}, id {order} LIMIT (SELECT %(size)s)
"""
_GROUP = f"""
    SELECT id FROM notification
    WHERE recipient_id = %(me)s AND kind = {{0}} AND post_id = {{1}}
    AND {_IS_LIVE} AND created_at >= {{2}}::timestamp AT TIME ZONE 'UTC'
    AND created_at < ({{2}} + 1)::timestamp AT TIME ZONE 'UTC'
    ORDER BY created_at DESC LIMIT {LARGEST_GROUP}
"""
_IN_GROUP = f"AND id IN ({_GROUP.format('%(kind)s', '%(post_id)s', '%(day)s::date')})"
_TOTALS = f"""
    SELECT asked.*, total.* FROM unnest(
        %(kinds)s::text[], %(post_ids)s::bigint[], %(days)s::date[]
    ) AS asked (of_kind, of_post, day), LATERAL (
        SELECT count(*), coalesce(max(id), 0) FROM notification
        WHERE id IN ({_GROUP.format("of_kind", "of_post", "day")}) AND {{live}}
        AND EXISTS (SELECT FROM account WHERE id = actor_id AND state = 'present' OFFSET 0)
    ) AS total
"""


class Group(NamedTuple):
    """The notifications of one kind, about one post or none, on one UTC day."""

    kind: str
    post_id: int
    day: date


class Row(NamedTuple):
    id: int
    kind: str
    actor_id: int
    post_id: int
    created_at: datetime
    outcome: str

    @property
    def group(self) -> Group:
        return Group(self.kind, self.post_id, self.created_at.astimezone(UTC).date())


@dataclass(frozen=True)
class NotificationFilter:
    kinds: Collection[str] = tuple(Kind.values)
    actor_id: int | None = None
    group: Group | None = None
    with_answered: bool = False
    """Whether a request stays once it is answered."""


@dataclass(frozen=True)
class Rows:
    """One account's notifications that stand above these of its markers."""

    recipient_id: int
    only_from_followed: bool
    markers: Collection[str] = (Marker.Timeline.CLEARED,)

    def within(self, window: Window, which: NotificationFilter) -> list[Row]:
        """Where kinds are left out, each other has a query of its own.

        So an index finds a mention under a million follows.
        """
        values = self._values | vars(window) | {"actor_id": which.actor_id}
        narrowed, parts = "", [list(which.kinds)]
        if which.group:
            narrowed, values = _IN_GROUP, values | which.group._asdict()
        elif which.actor_id is not None:
            narrowed = "AND actor_id = %(actor_id)s"
        elif set(Kind.values) - Notification.OUR_OWN_KINDS - set(which.kinds):
            narrowed, parts = "AND kind = %(kind)s", [[kind] for kind in which.kinds]
        order = "ASC" if window.ascending else "DESC"
        source, live = "notification", self._live
        if self.only_from_followed and not which.group and sql.prepared(_IS_CROWDED, values):
            actor_ids = [self.recipient_id, *followee_ids_of(self.recipient_id)]
            source, live = _BY_FOLLOWS.format(order=order), _LIVE
            values["actor_ids"] = sql.id_array(actor_ids)
        statement = _WINDOW.format(source=source, live=live, narrowed=narrowed, order=order)
        # The best plan for one actor, group or kind depends on which it is.
        run = sql.rows if narrowed else sql.prepared
        found = {
            row[0]: Row(*row)
            for kinds in parts
            if kinds
            for row in run(statement, {"kind": str(kinds[0])} | values | {"kinds": _texts(kinds)})
        }
        return [found[id] for id in window.of_ids(found)]

    def totals(self, groups: Collection[Group]) -> dict[Group, tuple[int, int]]:
        """Each group's size, and its highest id."""
        if not groups:
            return {}
        asked = dict(zip(("kinds", "post_ids", "days"), sql.columns(groups), strict=True))
        found = sql.rows(_TOTALS.format(live=self._live), self._values | asked)
        return {Group(*row[:3]): row[3:] for row in found}

    @property
    def _live(self) -> str:
        return _LIVE + (_FROM_FOLLOWED if self.only_from_followed else "")

    @property
    def _values(self) -> dict[str, object]:
        markers = _texts(self.markers)
        return {"me": self.recipient_id, "markers": markers, "above": 0, "now": datetime.now(UTC)}


def last_committed_id(recipient_id: int) -> int:
    """An id at or above all of an account's notifications, and below any that is still to commit.

    It waits for the writes that have taken an id. They share their lock, so a popular account's
    likes and follows wait only for such a reading, and not for each other.
    """
    return int(sql.prepared(_LAST_COMMITTED, [recipient_id])[0][0])


def _texts(choices: Collection[str]) -> list[str]:
    return list(map(str, choices))
