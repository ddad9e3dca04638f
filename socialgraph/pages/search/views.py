from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.errors import Refused
from core.web.pages import member_page, public_page, validated
from socialgraph.pages.search import selectors
from socialgraph.pages.search.parameters import Query
from socialgraph.pages.search.people import find_people

PEOPLE, HASHTAGS, MENTIONS = 40, 10, 5


@public_page
def search(request: HttpRequest) -> HttpResponse:
    viewer_id, host = request.user.pk, request.get_host()
    try:
        text = validated(Query, {"q": request.GET.get("q", "")})["q"]
    except Refused as refusal:
        return render(request, "pages/search.html", {"error": str(refusal)}, status=400)
    context = {
        "q": text,
        "people": find_people(viewer_id, selectors.local_name(text, host), limit=PEOPLE),
        "hashtags": selectors.find_hashtags(text, HASHTAGS),
        "posts": selectors.posts_at(viewer_id, text, host),
    }
    return render(request, "pages/search.html", context)


@member_page
def complete_mention(request: HttpRequest) -> HttpResponse:
    """For the composer's script."""
    start = request.GET.get("q", "")
    found = find_people(request.user.pk, start, limit=MENTIONS) if "\0" not in start else []
    return render(request, "pages/mentions.html", {"people": found})
