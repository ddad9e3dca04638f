"""How the home page moves its reader's marker: the id up to which they have read."""

from typing import NamedTuple

from core.db.paging import Cursor, Page
from feeds.models import Marker
from feeds.posts.selectors.loading import LoadedPost
from feeds.timelines.markers.selectors import last_read_id
from feeds.timelines.markers.services import save_marker
from feeds.timelines.selectors import home_feed


class MarkerOnPage(NamedTuple):
    newest_read_id: int = 0
    """The post on this page above which all is new."""
    resume_id: int = 0
    """The marker, when it is too far below this page to be moved."""


def move_marker(reader_id: int, cursor: Cursor, page: Page[LoadedPost]) -> MarkerOnPage:
    """Move the marker up to the page's top, unless that would pass over a post below the page."""
    read_id, ids = last_read_id(reader_id, Marker.Timeline.HOME), [e.id for e in page]
    if not ids or ids[0] <= read_id:
        return MarkerOnPage()
    between = Cursor(1, max_id=ids[-1], since_id=read_id)
    if read_id and page.next_id and ids[-1] > read_id and home_feed(reader_id, between).next_id:
        return MarkerOnPage(resume_id=read_id) if cursor == Cursor() else MarkerOnPage()
    save_marker(account_id=reader_id, timeline=Marker.Timeline.HOME, id=ids[0], only_forward=True)
    return MarkerOnPage(newest_read_id=next((id for id in ids if id <= read_id), 0))
