from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from accounts.models import User
from core.web.middleware import View


def apply_preferences(get_response: View) -> View:
    """Pages come in the signed-in reader's own language and time zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not isinstance(request.user, User):
            return get_response(request)
        if request.user.language:
            translation.activate(request.user.language)
        with timezone.override(_zone(request.user.time_zone)):
            return get_response(request)

    return middleware


def _zone(name: str) -> tzinfo:
    """UTC stands in for an unknown zone, such as one that was chosen on another machine."""
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):  # The last two: a path, or a folder.
        return UTC
