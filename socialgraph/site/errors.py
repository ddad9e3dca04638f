"""Errors from outside any view: JSON under `/api/`, and a page elsewhere."""

import errno
import sys
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt

from feeds.models import MAX_IMAGES
from socialgraph.core import storage
from socialgraph.core.api.middleware import View, is_api
from socialgraph.core.images import MAX_BYTES

RETRY_SECONDS = 5
# A post's images, and the rest of its form.
LARGEST_BODY = MAX_IMAGES * MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE
# Where in a request's META the front puts the status with which its body is refused.
REFUSAL = "socialgraph.refusal"
_CAUSES = {
    HTTPStatus.REQUEST_TIMEOUT: _("The request's body stopped arriving."),
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: _("The request's body is over %(limit)d bytes."),
    HTTPStatus.TOO_MANY_REQUESTS: _("Too much is being sent from your address at once."),
    HTTPStatus.INSUFFICIENT_STORAGE: _("The server's disk is full. Try again later."),
}


def largest_body(environ: Mapping[str, Any]) -> int:
    may_hold_files = environ.get("CONTENT_TYPE", "").lower().startswith("multipart/")
    return LARGEST_BODY if may_hold_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def refuse_unread_body(get_response: View) -> View:
    """Says why the front did not take a request's body."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (status := request.META.get(REFUSAL)) is None:
            return get_response(request)
        with translation.override(translation.get_language_from_request(request)):
            return _refusal(request, status)

    return middleware


def _refusal(request: HttpRequest, status: HTTPStatus) -> HttpResponse:
    message = _CAUSES[status] % {"limit": largest_body(request.META)}
    if is_api(request):
        return JsonResponse({"error": message}, status=status)
    return HttpResponse(render_to_string("core/refused.html", {"cause": message}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    is_foreign = isinstance(exception, DisallowedHost)
    if is_api(request) and is_foreign:
        return JsonResponse(
            {"error": _("This site does not answer to that host name.")}, status=400
        )
    if is_api(request):
        return JsonResponse({"error": _("The request is malformed or too large.")}, status=400)
    if is_foreign:
        # With the request, the page would ask for its host again.
        return HttpResponseBadRequest(render_to_string("400.html"))
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if getattr(sys.exception(), "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return _refusal(request, HTTPStatus.INSUFFICIENT_STORAGE)
    if is_api(request):
        response: HttpResponse = JsonResponse({"error": _("The server failed. Try again.")})
    else:
        response = defaults.server_error(request)
    response.status_code = 500
    if _is_outage(sys.exception()):
        response.status_code, response["Retry-After"] = 503, RETRY_SECONDS
    return response


def _is_outage(error: BaseException | None) -> bool:
    """Of PostgreSQL, or of the images' storage."""
    return isinstance(error, OperationalError | InterfaceError | storage.Unavailable)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    request.get_host()  # It refuses a foreign host, as the API's views do.
    message = _("There is no such route or record. An id is a whole number of up to 18 digits.")
    return JsonResponse({"error": message}, status=404)
