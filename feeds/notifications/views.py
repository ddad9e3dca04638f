from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.web.pages import action, member_page, page_cursor, signed_in_id
from feeds.models import Marker
from feeds.notifications import selectors, services
from feeds.timelines.markers.selectors import last_read_id
from feeds.timelines.markers.services import save_marker

SHOWN_IN_BAR = 20
TIMELINE = Marker.Timeline.NOTIFICATIONS


def unread(request: HttpRequest) -> dict[str, Callable[[], str]]:
    """A context processor. The count is read only by a page that shows it."""

    def label() -> str:
        count = selectors.unread_count(signed_in_id(request), SHOWN_IN_BAR + 1)
        return f"{SHOWN_IN_BAR}+" if count > SHOWN_IN_BAR else str(count or "")

    return {"unread_notifications": label}


@member_page
def notifications(request: HttpRequest) -> HttpResponse:
    """The page of notifications. Showing them marks them as read."""
    account_id = signed_in_id(request)
    read_id = last_read_id(account_id, TIMELINE)
    # Hidden ones too, or each page would look again.
    newest_id = selectors.last_committed_id(account_id)
    page = selectors.notifications(account_id, page_cursor(request))
    if (top := max(newest_id, page.previous_id or 0)) > read_id:
        save_marker(account_id=account_id, timeline=TIMELINE, id=top, only_forward=True)
    return render(request, "feeds/notifications/list.html", {"page": page, "read_id": read_id})


@action
def clear(request: HttpRequest, user_id: int) -> None:
    services.clear(recipient_id=user_id)
