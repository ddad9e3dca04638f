from datetime import date, timedelta
from urllib.parse import quote

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _

from core.db.paging import Page
from core.web.actions import own_page
from core.web.pages import member_page, page_cursor, public_page, signed_in_id
from feeds.models import FilterContext
from feeds.posts.selectors.loading import LoadedPost
from feeds.timelines import selectors
from feeds.timelines.dates import first_id_since, start_of
from follows.lists.selectors import own_list


@member_page
def mutuals(request: HttpRequest) -> HttpResponse:
    page = selectors.mutuals_feed(signed_in_id(request), page_cursor(request))
    hint = _("Follow back someone who follows you.")
    return _render(request, _("Mutuals"), page, hint, FilterContext.HOME, stream="mutuals")


@member_page
def follow_list(request: HttpRequest, list_id: int) -> HttpResponse:
    own = own_list(signed_in_id(request), list_id)
    page = selectors.list_feed(own, page_cursor(request))
    hint = _("Add people from the menu on their profiles.")
    return _render(request, own.title, page, hint, FilterContext.HOME, stream="list", list=list_id)


@member_page
def likes(request: HttpRequest) -> HttpResponse:
    page = selectors.likes_feed(signed_in_id(request), page_cursor(request))
    return _render(request, _("Posts you liked"), page)


@member_page
def bookmarks(request: HttpRequest) -> HttpResponse:
    page = selectors.bookmarks_feed(signed_in_id(request), page_cursor(request))
    return _render(request, _("Bookmarks"), page, hint=_("Every post has a button for it."))


@public_page
def public(request: HttpRequest) -> HttpResponse:
    page = selectors.public_feed(request.user.pk, page_cursor(request))
    return _render(request, _("Everyone"), page, filters=FilterContext.PUBLIC, stream="public")


@public_page
def quotes(request: HttpRequest, post_id: int) -> HttpResponse:
    page = selectors.quotes_feed(request.user.pk, post_id, page_cursor(request))
    return _render(request, _("Quotes"), page, filters=FilterContext.THREAD)


@public_page
def jump(request: HttpRequest) -> HttpResponse:
    """Leads to the feed at `next`, from the end of a day down."""
    try:
        day = date.fromisoformat(request.GET.get("day", ""))
        max_id = first_id_since(start_of(day + timedelta(days=1)))
    except (ValueError, OverflowError):
        raise BadRequest(_("Give a date with its year first, such as 2026-03-31.")) from None
    feed = quote(own_page(request.GET.get("next", "")), safe="/@")
    return HttpResponseRedirect(f"{feed}?max_id={max_id}&day={day}")


def _render(
    request: HttpRequest,
    title: str,
    page: Page[LoadedPost],
    hint: str = "",
    filters: str = "",
    **stream: object,
) -> HttpResponse:
    """`stream` names the one that has this feed's new posts, as the streaming API does."""
    context = {"title": title, "page": page, "hint": hint, "filters": filters, "stream": stream}
    return render(request, "feeds/timelines/feed.html", context)
