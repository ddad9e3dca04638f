from collections.abc import Collection

from feeds.models import Marker


def markers_of(account_id: int, timelines: Collection[str]) -> dict[str, Marker]:
    rows = Marker.objects.filter(account_id=account_id, timeline__in=timelines)
    return {marker.timeline: marker for marker in rows}


def last_read_id(account_id: int, timeline: str) -> int:
    marker = markers_of(account_id, [timeline]).get(timeline)
    return marker.last_read_id if marker else 0
