from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.profiles.selectors import account_by_id
from feeds.insights.viewing import record_views
from feeds.timelines.resuming import keep_place
from feeds.timelines.selectors import home_feed
from follows.discovery.suggestions import Suggestions
from follows.relations.selectors import request_count
from socialgraph.core.pages import page_cursor
from socialgraph.core.paging import Cursor

SUGGESTED = 3


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.user.pk is None:
        return render(request, "site/welcome.html")
    account, cursor = account_by_id(request.user.pk), page_cursor(request)
    page = home_feed(account.id, cursor)
    record_views(account.id, page)
    context = {
        "account": account,
        "page": page,
        "requests": request_count(account),
        "suggestions": Suggestions(account.id).take(SUGGESTED) if cursor == Cursor() else [],
        "place": keep_place(account.id, cursor, page),
    }
    return render(request, "site/home.html", context)
