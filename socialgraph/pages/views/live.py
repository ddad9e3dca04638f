"""An open page's stream, and the parts that it fetches when that says so. See `live.js`."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from msgspec.structs import replace
from rest_framework import serializers

from accounts.auth.sessions import is_signed_in
from core.db.paging import Cursor
from core.errors import Forbidden, NotFound, Refused
from core.live.listeners import line_of
from core.parameters import Flag, Id, Ids, Limited
from core.web.pages import for_readers, validated
from core.web.rates import client_address
from feeds.live.listeners import OpenPage
from feeds.live.parameters import MOST_WATCHED, WatchParameters
from feeds.live.streams import stream_of
from feeds.models import FilterContext
from feeds.posts.selectors.filtering import filtered
from feeds.posts.selectors.reading import read_posts
from feeds.posts.selectors.stamps import stamp
from feeds.posts.selectors.threads import replies_since
from follows.relations.selectors import relationships_by_id

NEW_POSTS_COUNTED = 20


class Shown(WatchParameters):
    """Those parts of a page that may have changed. Each of `stamps` is for one of `posts`."""

    stamps = Limited(
        child=serializers.CharField(max_length=60), max_length=MOST_WATCHED, default=list
    )
    accounts = Ids(max_length=MOST_WATCHED, default=list)
    parts = Limited(child=serializers.CharField(max_length=20), max_length=10, default=list)
    bell = Flag(default=False)
    feed_since = Id(required=False)
    replies_since = Id(required=False)
    thread = Id(required=False)
    filters = serializers.ChoiceField(FilterContext.values, required=False)


@for_readers
@require_GET
def connect(request: HttpRequest) -> HttpResponse:
    try:
        # A browser sends the cookie with any site's WebSocket.
        if request.headers.get("Origin") != f"{request.scheme}://{request.get_host()}":
            raise Forbidden(_("This stream is for the site's own pages."))
        if request.user.pk is None:
            raise Forbidden(_("Sign in first."))
        line, key = line_of(request), request.session.session_key or ""
        page = OpenPage(line, request.user.pk, partial(is_signed_in, key, request.user.pk))
        line.open(page, client_address(request.META))
    except Refused as refusal:
        return HttpResponse(str(refusal), "text/plain", status=refusal.status)
    return HttpResponse()


@for_readers
@require_POST
def changes(request: HttpRequest) -> HttpResponse:
    if (viewer_id := request.user.pk) is None:
        return HttpResponse(status=403)
    try:
        shown = validated(Shown, request.POST)
        context = shown | _posts(viewer_id, shown) | {"new_posts": _new_posts(viewer_id, shown)}
    except Refused as refusal:
        return HttpResponse(str(refusal), "text/plain", status=400)
    ids = {*shown["accounts"], shown["profile"]} - {0}
    others = relationships_by_id(viewer_id, ids)
    context |= {"others": others.values(), "absent_ids": ids - others.keys()}
    return render(request, "pages/changes.html", context | {"most": NEW_POSTS_COUNTED})


def _posts(viewer_id: int, shown: dict[str, Any]) -> dict[str, Any]:
    stamps = dict(zip(shown["posts"], shown["stamps"], strict=False))
    rules = [filtered(shown["filters"], may_hide=False)] if "filters" in shown else []
    visible = read_posts(viewer_id, stamps, *rules)
    if focus := visible.get(shown.get("thread", 0)):  # A post's own page shows it.
        visible[focus.id] = replace(focus, folded_by=())
    replies: list[int] = []
    if "replies_since" in shown:
        in_thread = [id for id in visible if id >= shown.get("thread", 0)]
        replies = replies_since(in_thread, shown["replies_since"])
    new_ids = [id for id in replies if id not in stamps]
    return {
        "gone_ids": stamps.keys() - visible,
        "changed": [post for id, post in visible.items() if stamp(post) != stamps[id]],
        "replies": read_posts(viewer_id, new_ids, filtered(FilterContext.THREAD)).values(),
        "last_reply_id": max(replies, default=0),
    }


def _new_posts(viewer_id: int, shown: dict[str, Any]) -> int | None:
    """How many of other people's stand above the page, up to one more than are counted."""
    if "feed_since" not in shown:
        return None
    cursor = Cursor(NEW_POSTS_COUNTED + 1, since_id=shown["feed_since"])
    try:
        return sum(post.author.id != viewer_id for post in stream_of(shown).page(viewer_id, cursor))
    except NotFound:
        return 0
