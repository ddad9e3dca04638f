from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework import serializers

from accounts.profiles.selectors import accounts_by_id
from core.db.paging import Page
from core.errors import Refused
from core.web.pages import member_page, page_cursor, public_page, validated
from feeds.search.highlighting import Highlighter
from feeds.search.jobs import is_indexing
from feeds.search.query import Scope, parse
from feeds.search.selectors import find_posts
from feeds.tags.selectors import find_hashtags
from socialgraph.pages.search import selectors
from socialgraph.pages.search.parameters import PagedQuery
from socialgraph.pages.search.people import MAX_RESULTS, find_people

PEOPLE, PEOPLE_ABOVE_POSTS, HASHTAGS, MENTIONS = 40, 3, 10, 5
PEOPLE_TAB = "people"


class TabbedQuery(PagedQuery):
    tab = serializers.ChoiceField([PEOPLE_TAB, *Scope], default=Scope.ALL)


@public_page
def search(request: HttpRequest) -> HttpResponse:
    try:
        given = validated(TabbedQuery, {"q": "", **request.GET.dict()})
        if given["tab"] == PEOPLE_TAB:
            return _people(request, given["q"], min(given["offset"], MAX_RESULTS))
        return _everything(request, given["q"], Scope(given["tab"]))
    except Refused as refusal:
        return render(request, "pages/search/frame.html", {"error": str(refusal)}, status=400)


@member_page
def complete_mention(request: HttpRequest) -> HttpResponse:
    """For the composer's script."""
    start = request.GET.get("q", "")
    found = find_people(request.user.pk, start, limit=MENTIONS) if "\0" not in start else []
    return render(request, "pages/mentions.html", {"people": found})


def _people(request: HttpRequest, text: str, start: int) -> HttpResponse:
    name = selectors.local_name(text, request.get_host())
    people = find_people(request.user.pk, name, limit=PEOPLE + 1, offset=start)
    context = {
        "people": people[:PEOPLE],
        "next_offset": start + PEOPLE if people[PEOPLE:] else None,
        "is_cut_short": start + len(people) == MAX_RESULTS,
    }
    return render(request, "pages/search/people.html", context)


def _everything(request: HttpRequest, text: str, scope: Scope) -> HttpResponse:
    """Posts, below a few hashtags and people if it could be those that are meant."""
    viewer_id, host, cursor = request.user.pk, request.get_host(), page_cursor(request)
    query, linked = parse(text, viewer_id, scope), selectors.posts_at(viewer_id, text, host)
    authors = accounts_by_id(query.wanted.author_ids).values()
    context: dict[str, Any] = {
        "page": find_posts(viewer_id, query, cursor) if linked is None else Page(linked),
        "mark": Highlighter(query),
        "query": query,
        "unsearchable": [a for a in authors if not a.searchable and a.id != viewer_id],
        "is_indexing": is_indexing(),
        "hashtags": [],
        "people": [],
        "has_more_people": False,
    }
    if query.is_plain and scope == Scope.ALL and cursor.max_id is None:
        name, most = selectors.local_name(text, host), PEOPLE_ABOVE_POSTS
        people = [] if text.startswith("#") else find_people(viewer_id, name, limit=most + 1)
        context |= {"people": people[:most], "has_more_people": bool(people[most:])}
        context["hashtags"] = find_hashtags(request.user.pk, text, HASHTAGS)
    return render(request, "pages/search/everything.html", context)
