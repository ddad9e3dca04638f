"""The profile page and its lists, which draw on every app."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from accounts.profiles.cache import Account
from accounts.profiles.selectors import account_by_name, visible_account
from core.db.paging import Cursor, Page
from core.errors import Refused
from core.web.pages import member_page, page_cursor, public_page, signed_in_id, validated
from feeds.posts.views.drafts import Draft
from feeds.timelines.selectors import FeedFilter, pinned_posts, profile_feed
from follows.discovery.paths import path_between
from follows.index import selectors as lists
from follows.index.parameters import ListQueryParameters
from follows.index.queries import ListQuery
from follows.relations.parameters import MAX_SELECTED
from follows.relations.selectors import (
    Relationship,
    relationship,
    relationships_by_id,
    request_count,
)

LIST_PAGE, OWN_LIST_PAGE = 40, 100
FACES = Cursor(limit=3)
TABS = {
    "posts": FeedFilter(exclude_replies=True),
    "replies": FeedFilter(only_replies=True),
    "media": FeedFilter(only_media=True),
}

Selector = Callable[..., Page[Relationship]]


@public_page
def profile(request: HttpRequest, username: str, tab: str = "posts") -> HttpResponse:
    account = visible_account(request.user.pk, username)
    page = profile_feed(request.user.pk, account, cursor := page_cursor(request), TABS[tab])
    is_top = tab == "posts" and cursor == Cursor()
    pinned = pinned_posts(request.user.pk, account) if is_top else []
    draft = _draft_for(request, account) if is_top else None
    context = {"page": page, "tab": tab, "pinned": pinned, "draft": draft}
    return _render(request, "pages/profiles/posts.html", account, **context)


def _draft_for(request: HttpRequest, account: Account) -> Draft | None:
    """A group's members post to it from its page."""
    if not (account.is_topic and isinstance(user := request.user, User)):
        return None
    is_member = relationship(user.pk, account).mine.follows
    return Draft.to_topic(user, account, request.path) if is_member else None


@member_page
def connection(request: HttpRequest, username: str) -> HttpResponse:
    """What joins the viewer to an account. It grows with their follows, so it loads apart."""
    viewer_id, account = signed_in_id(request), account_by_name(username)
    context = {
        "relationship": relationship(viewer_id, account),
        "common": lists.common_following(viewer_id, account, FACES),
        "known": lists.followers_you_know(viewer_id, account, FACES),
        "path": path_between(viewer_id, account.id),
    }
    return render(request, "pages/profiles/connection.html", context)


@public_page
def people(
    request: HttpRequest, username: str, *, select: Selector, needs_viewer: bool = False
) -> HttpResponse:
    """One of a profile's lists of accounts."""
    if needs_viewer and request.user.pk is None:
        return redirect_to_login(request.get_full_path())
    account = visible_account(request.user.pk, username)
    if account.id == request.user.pk and select in (lists.followers, lists.following):
        return _own_people(request, account, select)
    page = select(request.user.pk, account, page_cursor(request, limit=LIST_PAGE))
    return _render(request, "pages/profiles/people.html", account, page=page)


def _own_people(request: HttpRequest, account: Account, select: Selector) -> HttpResponse:
    cursor, page, error = page_cursor(request, limit=OWN_LIST_PAGE), Page[Relationship]([]), ""
    try:
        query = ListQuery(**validated(ListQueryParameters, request.GET))
        page = select(account.id, account, cursor, query)
    except Refused as refusal:
        error = str(refusal)
    context = {"page": page, "error": error, "max_selected": MAX_SELECTED}
    return _render(request, "pages/profiles/own_people.html", account, **context)


@member_page
def own_list(request: HttpRequest, *, select: Selector) -> HttpResponse:
    """Requests, blocks or mutes, which only their owner sees."""
    page = select(signed_in_id(request), page_cursor(request, limit=LIST_PAGE))
    return render(request, "pages/profiles/own_list.html", {"page": page})


def _render(request: HttpRequest, template: str, account: Account, **context: Any) -> HttpResponse:
    asked = request.path.removeprefix("/@").partition("/")[0]
    if asked.lower() != account.username.lower():  # A name that it has given up.
        return redirect(request.get_full_path().replace(f"@{asked}", f"@{account.username}", 1))
    other = relationship(request.user.pk, account)
    shows_lists = lists.may_see_lists(request.user.pk, other)
    context |= {"account": account, "relationship": other, "shows_lists": shows_lists}
    context |= _ownership(request.user.pk, account)
    template = "pages/profiles/suspended.html" if account.suspended else template
    return render(request, template, context)


def _ownership(viewer_id: int | None, account: Account) -> dict[str, Any]:
    """A group's owner, who alone is shown how many are waiting to join."""
    if (id := account.owner_id) is None:
        return {"owner": None, "waiting": 0}
    owner = relationships_by_id(viewer_id, [id]).get(id)
    waiting = request_count(account) if id == viewer_id else 0
    return {"owner": owner and owner.account, "waiting": waiting}
