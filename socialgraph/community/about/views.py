from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_safe

from socialgraph.community.about.selectors import stored_profile, this_site


def site_context(request: HttpRequest) -> dict[str, object]:
    """A context processor. Django's admin and allauth have taken the name `site`."""
    return {"here": SimpleLazyObject(this_site)}


@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "community/about.html", {"terms": stored_profile().terms})


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """What lets a phone put the site on its home screen."""
    site = this_site()
    fields = {
        "name": site.name,
        "description": site.description,
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f5f4f0",
        "theme_color": "#ffffff",
        "icons": [{"src": site.icon_address, "sizes": "512x512"}],
    }
    return JsonResponse(fields, content_type="application/manifest+json")
