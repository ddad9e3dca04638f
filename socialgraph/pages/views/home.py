from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.profiles.selectors import account_by_id
from core.db.paging import Cursor
from core.web.pages import member_page, page_cursor, public_page, signed_in_id
from feeds.posts.view_counts import record_page_views
from feeds.timelines.resuming import move_marker
from feeds.timelines.selectors import home_feed, public_feed
from follows.discovery.suggestions import Suggestions
from follows.relations.selectors import request_count

SUGGESTED = 3
ON_LANDING_PAGE = 5
NEW_POSTS_COUNTED = 20


@public_page
def home(request: HttpRequest) -> HttpResponse:
    if request.user.pk is None:
        page = public_feed(None, Cursor(ON_LANDING_PAGE))
        record_page_views(request, page)
        return render(request, "pages/welcome.html", {"page": page})
    account, cursor = account_by_id(request.user.pk), page_cursor(request)
    page = home_feed(account.id, cursor)
    record_page_views(request, page)
    context = {
        "account": account,
        "page": page,
        "requests": request_count(account),
        "suggestions": Suggestions(account.id).take(SUGGESTED) if cursor == Cursor() else [],
        "marker": move_marker(account.id, cursor, page),
    }
    return render(request, "pages/home.html", context)


@member_page
def new_posts(request: HttpRequest) -> HttpResponse:
    """For home's script: how many posts stand above `min_id`."""
    cursor = Cursor(NEW_POSTS_COUNTED + 1, since_id=page_cursor(request).min_id)
    count = len(home_feed(signed_in_id(request), cursor).items)
    context = {"count": min(count, NEW_POSTS_COUNTED), "more": count > NEW_POSTS_COUNTED}
    return render(request, "pages/new_posts.html", context)
