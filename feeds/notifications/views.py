from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from core.db.paging import Cursor, Page
from core.web.actions import Parts, action, ask_first
from core.web.pages import id_in_query, member_page, page_cursor, signed_in_id
from core.web.templates import count_label
from feeds.models import Marker
from feeds.notifications import selectors, services
from feeds.notifications.groups import Members, groups
from feeds.notifications.rows import Kind, NotificationFilter
from feeds.timelines.markers.selectors import last_read_id

SHOWN_IN_BAR = 20
EVERYTHING = NotificationFilter(with_answered=True)
MENTIONS = NotificationFilter([Kind.MENTION])


def unread(request: HttpRequest) -> dict[str, Callable[[], str]]:
    """A context processor. The count is read only by a page that shows it."""

    def label() -> str:
        rows = selectors.unread(signed_in_id(request), Cursor(SHOWN_IN_BAR + 1))
        return count_label(len(rows), SHOWN_IN_BAR)

    return {"unread_notifications": label}


@member_page
def notifications(request: HttpRequest) -> HttpResponse:
    """The marker moves only when the reader has come down to it, so nothing unseen is read.

    The page that reaches it tells `reading.js` how far it may then move.
    """
    account_id, cursor = signed_in_id(request), page_cursor(request)
    read_id = last_read_id(account_id, Marker.Timeline.NOTIFICATIONS)
    page, is_first = groups(account_id, cursor, EVERYTHING), cursor == Cursor()
    top = (page.previous_id if is_first else id_in_query(request, "top")) or 0
    has_more = top > read_id and _has_unread_below(account_id, page, read_id)
    reads = top if top > read_id and not has_more else 0
    context = {"page": page, "read_id": read_id, "top": top, "has_more": has_more, "reads": reads}
    here = sum(each.id > read_id and not each.row.outcome for members in page for each in members)
    if is_first and (here > SHOWN_IN_BAR or not has_more):  # Then the bell need not count.
        context["bell_label"] = count_label(here, SHOWN_IN_BAR)
    return render(request, "feeds/notifications/list.html", context)


@member_page
def mentions(request: HttpRequest) -> HttpResponse:
    """It marks them as read only if no other is unread, since it would leave that unseen."""
    account_id = signed_in_id(request)
    page = groups(account_id, page_cursor(request), MENTIONS)
    read_id = last_read_id(account_id, Marker.Timeline.NOTIFICATIONS)
    unread = {row.id for row in selectors.unread(account_id, Cursor(len(page.items) + 1))}
    reads = max(unread, default=0) if unread <= {members[0].id for members in page} else 0
    context = {"page": page, "read_id": read_id, "top": None, "has_more": False, "reads": reads}
    return render(request, "feeds/notifications/list.html", context)


@action
def mark_read(request: HttpRequest, user_id: int, up_to: int) -> Parts:
    services.mark_read(recipient_id=user_id, up_to=up_to)
    return Parts("feeds/notifications/parts.html", {})


@action
def clear(request: HttpRequest, user_id: int, up_to: int) -> str:
    question = _(
        "Clear all your notifications, up to the newest on this page? They cannot be had again."
    )
    ask_first(request, question, yes=_("Clear all"))
    services.clear(recipient_id=user_id, up_to=up_to)
    return reverse("notifications")


def _has_unread_below(account_id: int, page: Page[Members], read_id: int) -> bool:
    if page.next_id is None or page.next_id <= read_id:
        return False
    return bool(selectors.unread(account_id, Cursor(1, max_id=page.next_id)))
