from collections.abc import Collection

from core.db import sql
from feeds.models import Marker


def markers_of(account_id: int, timelines: Collection[str]) -> dict[str, Marker]:
    rows = sql.instances(Marker, "account_id = %s", [account_id])
    return {marker.timeline: marker for marker in rows if marker.timeline in timelines}


def last_read_id(account_id: int, timeline: str) -> int:
    marker = markers_of(account_id, [timeline]).get(timeline)
    return marker.last_read_id if marker else 0
