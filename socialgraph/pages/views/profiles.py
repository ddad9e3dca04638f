"""The profile page and its lists, which draw on every app."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.profiles.cache import Account
from accounts.profiles.selectors import account_by_name
from core.db.paging import Cursor, Page
from core.errors import Refused
from core.web.pages import member_page, page_cursor, public_page, signed_in_id, validated
from feeds.posts.view_counts import record_page_views
from feeds.timelines.selectors import profile_feed
from follows.discovery.paths import path_between
from follows.index import selectors as lists
from follows.index.parameters import ListQueryParameters
from follows.index.queries import ListQuery
from follows.relations.selectors import Relationship, relationship
from follows.relations.services import MAX_AT_ONCE

LIST_PAGE = 40
FACES = Cursor(limit=3)

Selector = Callable[..., Page[Relationship]]


@public_page
def profile(request: HttpRequest, username: str) -> HttpResponse:
    account = account_by_name(username, with_suspended=True)
    page = profile_feed(request.user.pk, account, cursor := page_cursor(request))
    record_page_views(request, page)
    shows_path = request.user.pk not in (None, account.id) and cursor == Cursor()
    path = path_between(signed_in_id(request), account.id) if shows_path else None
    return _render(request, "pages/profiles/posts.html", account, page=page, path=path)


@public_page
def people(
    request: HttpRequest, username: str, *, select: Selector, needs_viewer: bool = False
) -> HttpResponse:
    """One of a profile's lists of accounts."""
    if needs_viewer and request.user.pk is None:
        return redirect_to_login(request.get_full_path())
    account = account_by_name(username, with_suspended=True)
    if account.id == request.user.pk and select in (lists.followers, lists.following):
        return _own_people(request, account, select)
    page = select(request.user.pk, account, page_cursor(request, limit=LIST_PAGE))
    return _render(request, "pages/profiles/people.html", account, page=page)


def _own_people(request: HttpRequest, account: Account, select: Selector) -> HttpResponse:
    cursor = page_cursor(request, limit=MAX_AT_ONCE)
    try:
        query = ListQuery(**validated(ListQueryParameters, request.GET))
        found: dict[str, Any] = {"page": select(account.id, account, cursor, query)}
    except Refused as refusal:
        found = {"error": str(refusal)}
    return _render(request, "pages/profiles/own_people.html", account, **found)


@member_page
def own_list(request: HttpRequest, *, select: Selector) -> HttpResponse:
    """Requests, blocks or mutes, which only their owner sees."""
    page = select(signed_in_id(request), page_cursor(request, limit=LIST_PAGE))
    return render(request, "pages/profiles/own_list.html", {"page": page})


def _render(request: HttpRequest, template: str, account: Account, **context: Any) -> HttpResponse:
    viewer_id = request.user.pk
    owner = relationship(viewer_id, account)
    context |= {
        "account": account,
        "relationship": owner,
        "shows_lists": lists.may_see_lists(viewer_id, owner),
    }
    if viewer_id not in (None, account.id):
        context["common"] = lists.common_following(viewer_id, account, FACES)
        context["known"] = lists.followers_you_know(viewer_id, account, FACES)
    return render(
        request, "pages/profiles/suspended.html" if account.suspended else template, context
    )
