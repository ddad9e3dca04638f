"""The pages that draw on several apps."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.cache import Account
from accounts.profiles.selectors import account_by_id, account_by_name
from feeds.models import MAX_POST_LENGTH
from feeds.posts.services import publish
from feeds.timelines.selectors import home_feed, profile_feed, recent_authors
from follows.index import selectors as lists
from follows.relations.selectors import Relationship, relationship
from socialgraph.core.errors import Refused
from socialgraph.core.pages import page_cursor
from socialgraph.core.paging import Cursor, Page

LIST_PAGE = 40
FACES = Cursor(limit=3)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    if request.user.pk is None:
        return redirect_to_login("/") if request.POST else render(request, "site/welcome.html")
    draft, error = request.POST.get("text", ""), ""
    if request.method == "POST":
        try:
            publish(author_id=request.user.pk, text=draft)
            return redirect("home")
        except Refused as refusal:
            error = str(refusal)
    account = account_by_id(request.user.pk)
    context = {
        "account": account,
        # Somewhere to start, for whoever follows nobody.
        "recent_authors": [] if account.counts.following else recent_authors(account.id),
        "page": home_feed(request.user.pk, page_cursor(request)),
        "draft": draft,
        "error": error,
        "max_length": MAX_POST_LENGTH,
    }
    return render(request, "site/home.html", context)


@require_safe
@never_cache
def profile(request: HttpRequest, username: str) -> HttpResponse:
    account = account_by_name(username)
    page = profile_feed(request.user.pk, account.id, page_cursor(request))
    return render(request, "site/profile_posts.html", {**_header(request, account), "page": page})


@require_safe
@never_cache
def people(
    request: HttpRequest,
    username: str,
    *,
    select: Callable[..., Page[Relationship]],
    needs_viewer: bool = False,
) -> HttpResponse:
    """One of a profile's lists of accounts."""
    if needs_viewer and request.user.pk is None:
        return redirect_to_login(request.get_full_path())
    account = account_by_name(username)
    page = select(request.user.pk, account, page_cursor(request, limit=LIST_PAGE))
    return render(request, "site/profile_people.html", {**_header(request, account), "page": page})


def _header(request: HttpRequest, account: Account) -> dict[str, Any]:
    viewer_id = request.user.pk
    header: dict[str, Any] = {"account": account, "relationship": relationship(viewer_id, account)}
    if viewer_id not in (None, account.id):
        header["common"] = lists.common_following(viewer_id, account, FACES)
    return header
