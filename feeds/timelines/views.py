from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from core.db.paging import Page
from core.text.tokens import MAX_TAG_LENGTH
from core.web.pages import member_page, page_cursor, public_page, signed_in_id
from feeds.posts.selectors.loading import LoadedPost
from feeds.timelines import selectors
from follows.lists.selectors import own_list


@member_page
def mutuals(request: HttpRequest) -> HttpResponse:
    page = selectors.mutuals_feed(signed_in_id(request), page_cursor(request))
    hint = _("Follow back someone who follows you.")
    return _render(request, _("Mutuals"), page, hint, stream="mutuals")


@member_page
def follow_list(request: HttpRequest, list_id: int) -> HttpResponse:
    own = own_list(signed_in_id(request), list_id)
    page = selectors.list_feed(own, page_cursor(request))
    hint = _("Add people from the menu on their profiles.")
    return _render(request, own.title, page, hint, stream="list", list=list_id)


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
    return _render(request, _("Everyone"), page, stream="public")


@public_page
def tag(request: HttpRequest, name: str) -> HttpResponse:
    page = selectors.tag_feed(request.user.pk, name, page_cursor(request))
    name = name[:MAX_TAG_LENGTH]
    return _render(request, f"#{name}", page, stream="hashtag", tag=name)


@public_page
def quotes(request: HttpRequest, post_id: int) -> HttpResponse:
    page = selectors.quotes_feed(request.user.pk, post_id, page_cursor(request))
    return _render(request, _("Quotes"), page)


def _render(
    request: HttpRequest, title: str, page: Page[LoadedPost], hint: str = "", **stream: object
) -> HttpResponse:
    """`stream` names the one that has this feed's new posts, as the streaming API does."""
    context = {"title": title, "page": page, "hint": hint, "stream": stream}
    return render(request, "feeds/timelines/feed.html", context)
