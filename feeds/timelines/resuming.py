"""Where home offers to take its reader back to.

The *place* is the post that the reader last had on screen. The marker `home`, which apps share,
goes with it, except that it never moves up over a post that was not seen.
"""

from typing import NamedTuple

from core.db.paging import Cursor, Page
from feeds.models import Marker
from feeds.posts.selectors.loading import LoadedPost
from feeds.timelines.markers.selectors import markers_of

HOME, PLACE = Marker.Timeline.HOME, Marker.Timeline.PLACE


class Reading(NamedTuple):
    marker_id: int
    stopped_at: int
    """Where the reader stopped, if that is below the top of the feed."""
    on_arrival: dict[str, int]
    """The markers that opening this page sets, by the post that is then on screen."""


def reading_of(reader_id: int, cursor: Cursor, page: Page[LoadedPost]) -> Reading:
    markers = markers_of(reader_id, [HOME, PLACE])
    marker_id = markers[HOME].last_read_id if HOME in markers else 0
    ids = [post.id for post in page]
    # An app moves only the marker, so the one that was saved last is the place.
    latest_first = sorted(markers.values(), key=lambda each: each.updated_at, reverse=True)
    top = ids[0] if ids and cursor == Cursor() else None
    stops = [each.last_read_id for each in latest_first if top is None or each.last_read_id < top]
    stopped_at = stops[0] if stops and ids else 0
    if not ids or (top and marker_id and ids[1:] and marker_id < ids[1]):
        return Reading(marker_id, stopped_at, {})
    if cursor.min_id is not None:  # Whoever reads upwards starts at the page's end.
        return Reading(marker_id, 0, dict.fromkeys([HOME, PLACE], ids[-1]))
    if top and marker_id:
        return Reading(marker_id, stopped_at, {HOME: top} if marker_id < top else {})
    moved = [HOME, PLACE] if not marker_id or ids[0] <= marker_id else [PLACE]
    return Reading(marker_id, stopped_at, dict.fromkeys(moved, ids[0]))
