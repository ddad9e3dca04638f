from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from core.web import rates
from core.web.middleware import View
from core.web.pages import refusal_past

MONITORS = ("/healthz", "/readyz", "/metrics")
# What a page asks by itself must use up neither pages nor presses.
REPORTS = ("/seen", "/live", "/live/changes")
IMAGES_PER_PAGE = 20


def limit_pages(get_response: View) -> View:
    """Rate-limits pages apart from the API, so that a runaway app can still be revoked."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info not in MONITORS and (refusal := refusal_past(request, _rate(request))):
            return refusal
        return get_response(request)

    return middleware


def _rate(request: HttpRequest) -> rates.Rate:
    """Presses, pages, images and each of `REPORTS` have a count of their own."""
    is_report = request.path_info in REPORTS
    user, is_press = request.user, request.method not in ("GET", "HEAD") and not is_report
    if isinstance(user, User):
        if is_press:
            return rates.account_rate(f"presses:account:{user.pk}", new_until=user.new_until)
        name, limit = f"account:{user.pk}", settings.SOCIALGRAPH_ACCOUNT_RATE
    else:
        name, limit = rates.address_rate(request)
    if is_report:
        return rates.Rate(f"{request.path_info}:{name}", limit)
    if request.path_info.startswith("/media/"):
        return rates.Rate(f"images:{name}", IMAGES_PER_PAGE * limit)
    return rates.Rate(f"{'presses' if is_press else 'pages'}:{name}", limit)
