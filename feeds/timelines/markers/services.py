"""Where an account stopped reading. It is in SQL alone, so every device finds the same place."""

from core.db import sql

# The version rises in the statement, so that two devices never store the same one.
_SAVE = """
    INSERT INTO marker (account_id, timeline, last_read_id, version, updated_at)
    VALUES (%(account_id)s, %(timeline)s, %(id)s, 1, now())
    ON CONFLICT (account_id, timeline) DO UPDATE
    SET last_read_id = %(id)s, version = marker.version + 1, updated_at = now()
    WHERE marker.last_read_id < %(id)s OR (marker.last_read_id > %(id)s AND NOT %(only_forward)s)
"""


def save_marker(*, account_id: int, timeline: str, id: int, only_forward: bool = False) -> None:
    key = {"account_id": account_id, "timeline": timeline}
    sql.execute(_SAVE, {**key, "id": id, "only_forward": only_forward})
