from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.errors import Refused
from core.web.pages import public_page, validated
from socialgraph.community.directory import selectors
from socialgraph.community.directory.parameters import Stretch


@public_page
def directory(request: HttpRequest) -> HttpResponse:
    try:
        asked = validated(Stretch, request.GET)
    except Refused as refusal:
        raise BadRequest(str(refusal)) from None
    end = asked["offset"] + asked["limit"]
    found = selectors.directory(request.user.pk, **asked | {"limit": asked["limit"] + 1})
    context = {
        "people": found[: asked["limit"]],
        "order": asked["order"],
        "next_offset": end if found[asked["limit"] :] else None,
    }
    return render(request, "community/directory.html", context)
