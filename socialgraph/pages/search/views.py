from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.errors import Refused
from core.web.pages import member_page, public_page, validated
from socialgraph.pages.search import selectors
from socialgraph.pages.search.parameters import PagedQuery
from socialgraph.pages.search.people import MAX_RESULTS, find_people

PEOPLE, HASHTAGS, MENTIONS = 40, 10, 5


@public_page
def search(request: HttpRequest) -> HttpResponse:
    viewer_id, host = request.user.pk, request.get_host()
    try:
        given = validated(PagedQuery, {"q": "", **request.GET.dict()})
    except Refused as refusal:
        return render(request, "pages/search.html", {"error": str(refusal)}, status=400)
    text, start = given["q"], min(given["offset"], MAX_RESULTS)
    people = find_people(
        viewer_id, selectors.local_name(text, host), limit=PEOPLE + 1, offset=start
    )
    context = {
        "error": "",
        "people": people[:PEOPLE],
        "next_offset": start + PEOPLE if people[PEOPLE:] else None,
        "is_cut_short": start + len(people) == MAX_RESULTS,
        "hashtags": [] if start else selectors.find_hashtags(text, HASHTAGS),
        "posts": selectors.posts_at(viewer_id, text, host),
    }
    return render(request, "pages/search.html", context)


@member_page
def complete_mention(request: HttpRequest) -> HttpResponse:
    """For the composer's script."""
    start = request.GET.get("q", "")
    found = find_people(request.user.pk, start, limit=MENTIONS) if "\0" not in start else []
    return render(request, "pages/mentions.html", {"people": found})
