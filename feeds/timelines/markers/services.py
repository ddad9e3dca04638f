"""Where an account stopped reading. It is in SQL alone, so every device finds the same place."""

from core import outbox
from core.db import sql
from feeds.models import Marker
from feeds.news import UnreadChanged

# The version rises in the statement, so that two devices never store the same one.
_SAVE = """
    INSERT INTO marker (account_id, timeline, last_read_id, version, updated_at)
    VALUES (%(account_id)s, %(timeline)s, %(id)s, 1, now())
    ON CONFLICT (account_id, timeline) DO UPDATE
    SET last_read_id = %(id)s, version = marker.version + 1, updated_at = now()
    WHERE marker.last_read_id < %(id)s OR (marker.last_read_id > %(id)s AND NOT %(only_forward)s)
"""


def save_marker(*, account_id: int, timeline: str, id: int, only_forward: bool = False) -> None:
    values = {
        "account_id": account_id,
        "timeline": timeline,
        "id": id,
        "only_forward": only_forward,
    }
    if timeline not in (Marker.Timeline.NOTIFICATIONS, Marker.Timeline.CLEARED):
        sql.execute(_SAVE, values)
        return
    with outbox.atomic(account_id):
        sql.execute(_SAVE, values)
        outbox.spread(UnreadChanged(account_id))
