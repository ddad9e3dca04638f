from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.profiles.selectors import account_by_id
from feeds.models import Marker
from feeds.posts.selectors import Entry
from feeds.timelines.markers import last_read_id, save_marker
from feeds.timelines.selectors import home_feed, recent_authors
from follows.relations.selectors import request_count
from socialgraph.core.pages import page_cursor
from socialgraph.core.paging import Cursor, Page

HOME = Marker.Timeline.HOME


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.user.pk is None:
        return render(request, "site/welcome.html")
    account, cursor = account_by_id(request.user.pk), page_cursor(request)
    page = home_feed(account.id, cursor)
    context = {
        "account": account,
        "page": page,
        "requests": request_count(account),
        # Somewhere to start, for whoever follows nobody.
        "recent_authors": [] if account.counts.following else recent_authors(account.id),
        **_keep_place(account.id, cursor, page),
    }
    return render(request, "site/home.html", context)


def _keep_place(reader_id: int, cursor: Cursor, page: Page[Entry]) -> dict[str, int]:
    """Move the marker up to the page's top, unless unread entries lie between the two."""
    place = last_read_id(reader_id, HOME)
    if not page.items or (top := page.items[0].post.id) <= place:
        return {}
    reaches_down_to = cursor.min_id if cursor.min_id is not None else page.next_id or 0
    if place and reaches_down_to > place:
        return {"resume_id": place, "top_id": top} if cursor == Cursor() else {}
    save_marker(account_id=reader_id, timeline=HOME, id=top, only_forward=True)
    return {"first_read_id": next((e.post.id for e in page if e.post.id <= place), 0)}
