from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from socialgraph.community.about.selectors import stored_profile, this_site

KEPT_SECONDS = 24 * 60 * 60
# What is costly, endless or of use to nobody who searches.
NOT_FOR_CRAWLERS = ["/api/", "/admin/", "/accounts/", "/oauth/", "/search", "/seen", "/*?"]


def site_context(request: HttpRequest) -> dict[str, object]:
    """A context processor. Django's admin and allauth have taken the name `site`."""
    return {"here": SimpleLazyObject(this_site)}


@login_not_required
@require_safe
def about(request: HttpRequest) -> HttpResponse:
    return render(request, "community/about.html", {"terms": stored_profile().terms})


@login_not_required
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


@login_not_required
@require_safe
@cache_control(max_age=KEPT_SECONDS)
def favicon(request: HttpRequest) -> HttpResponse:
    """Browsers ask for it where a page names no icon, as an image or the API's answer does not."""
    return redirect(this_site().icon_address)


@login_not_required
@require_safe
@cache_control(max_age=KEPT_SECONDS)
def robots(request: HttpRequest) -> HttpResponse:
    closed = ["/"] if this_site().is_for_members else NOT_FOR_CRAWLERS
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in closed)]
    return HttpResponse("\n".join(lines) + "\n", "text/plain")
