from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from socialgraph.core.errors import Refused
from socialgraph.core.pages import checked
from socialgraph.site.search import selectors
from socialgraph.site.search.api import Query
from socialgraph.site.search.people import find_people

PEOPLE, HASHTAGS, MENTIONS = 40, 10, 5


@require_safe
@never_cache
def search(request: HttpRequest) -> HttpResponse:
    viewer_id, host = request.user.pk, request.get_host()
    try:
        text = checked(Query, {"q": request.GET.get("q", "")})["q"]
    except Refused as refusal:
        return render(request, "site/search.html", {"error": str(refusal)}, status=400)
    context = {
        "q": text,
        "people": find_people(viewer_id, selectors.local_name(text, host), limit=PEOPLE),
        "hashtags": selectors.find_hashtags(text, HASHTAGS),
        "entries": selectors.posts_at(viewer_id, text, host),
    }
    return render(request, "site/search.html", context)


@require_safe
@never_cache
@login_required
def complete_mention(request: HttpRequest) -> HttpResponse:
    """For the composer's script."""
    start = request.GET.get("q", "")
    found = find_people(request.user.pk, start, limit=MENTIONS) if "\0" not in start else []
    return render(request, "site/mentions.html", {"people": found})
