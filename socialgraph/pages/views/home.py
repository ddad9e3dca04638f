from functools import partial

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.profiles.selectors import account_by_id
from core.db.paging import Cursor
from core.web.actions import Parts, action
from core.web.pages import page_cursor, public_page
from feeds.posts.views.drafts import Draft
from feeds.timelines.markers.services import save_marker
from feeds.timelines.resuming import HOME, PLACE, reading_of
from feeds.timelines.selectors import home_feed, public_feed
from follows.relations.selectors import request_count
from socialgraph.community.about.selectors import this_site
from socialgraph.community.announcements.selectors import undismissed

ON_LANDING_PAGE = 5


@login_not_required
@public_page
def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        lately = None if this_site().is_for_members else public_feed(None, Cursor(ON_LANDING_PAGE))
        return render(request, "pages/welcome.html", {"posts": lately.items if lately else []})
    page = home_feed(user.pk, cursor := page_cursor(request))
    context = {
        "page": page,
        "is_top": cursor == Cursor(),
        "draft": Draft.new(user, request.path),
        "requests": request_count(account_by_id(user.pk)) if user.locked else 0,
        "undismissed": partial(undismissed, user.pk),
        "reading": reading_of(user.pk, cursor, page),
    }
    return render(request, "pages/home.html", context)


@action
def skip_to(request: HttpRequest, user_id: int, post_id: int) -> Parts:
    for timeline in (HOME, PLACE):
        save_marker(account_id=user_id, timeline=timeline, id=post_id)
    return Parts("pages/skipped.html", {"post_id": post_id})
