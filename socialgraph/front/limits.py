"""How large a request's body may be, and the answer to one that the front did not take."""

from collections.abc import Mapping
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from core.images.limits import MAX_BYTES
from core.web.middleware import View, is_api
from feeds.models import MAX_IMAGES
from socialgraph.front.paths import HISTORY

# A post's images, and the rest of its form.
LARGEST_BODY = MAX_IMAGES * MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# A thousand posts with all the data that they can have, which escapes may make three times as long.
LARGEST_HISTORY = 32 * 1024**2
# Only with a ticket, since the front knows no sessions, and any visitor could fill the disk.
LARGEST_ARCHIVE = 2 * 1024**3
_TICKET, _TICKET_LIFE = "socialgraph.archive", timedelta(days=1)
# Where in a request's META the front puts the status with which its body is refused.
REFUSAL = "socialgraph.refusal"
_CAUSES = {
    HTTPStatus.REQUEST_TIMEOUT: _("The request's body stopped arriving."),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: _("The request's body is over %(limit)d bytes."),
    HTTPStatus.TOO_MANY_REQUESTS: _("Too much is being sent from your address at once."),
    HTTPStatus.INSUFFICIENT_STORAGE: _("The server's disk is full. Try again later."),
}


def is_multipart(environ: Mapping[str, Any]) -> bool:
    return str(environ.get("CONTENT_TYPE", "")).lower().startswith("multipart/")


def largest_body(environ: Mapping[str, Any]) -> int:
    if environ.get("PATH_INFO", "").removesuffix("/") == HISTORY:
        return LARGEST_HISTORY
    if not is_multipart(environ):
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    try:
        ticket = unquote(environ.get("QUERY_STRING", "")).removeprefix("ticket=")
        signing.TimestampSigner(salt=_TICKET).unsign(ticket, max_age=_TICKET_LIFE)
    except signing.BadSignature:
        return LARGEST_BODY
    return LARGEST_ARCHIVE


def archive_query() -> str:
    """For the address of a member's form, whose body may then be as large as an archive."""
    return f"?ticket={signing.TimestampSigner(salt=_TICKET).sign('archive')}"


def refuse_unread_body(get_response: View) -> View:
    """Says why the front did not take a request's body."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (status := request.META.get(REFUSAL)) is None:
            return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            return refusal(request, status)

    return middleware


def refusal(request: HttpRequest, status: HTTPStatus) -> HttpResponse:
    message = _CAUSES[status] % {"limit": largest_body(request.META)}
    if is_api(request):
        return JsonResponse({"error": message}, status=status)
    return HttpResponse(render_to_string("core/refused.html", {"cause": message}), status=status)
