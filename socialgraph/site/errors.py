"""Errors from outside any view: JSON under `/api/`, and a page elsewhere."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt

from feeds.models import MAX_IMAGES
from socialgraph.core.api.middleware import View, is_api
from socialgraph.core.images import MAX_BYTES

RETRY_SECONDS = 5
# A post's images, and the rest of its form.
LARGEST_BODY = MAX_IMAGES * MAX_BYTES + settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def refuse_oversized(get_response: View) -> View:
    """Django limits a body's fields, but would write files of any size to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH", "")
        if not (length.isdecimal() and int(length) > LARGEST_BODY):
            return get_response(request)
        response = bad_request(request, RequestDataTooBig())
        response.status_code = 413
        return response

    return middleware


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
    if is_api(request):
        response: HttpResponse = JsonResponse({"error": _("The server failed. Try again.")})
    else:
        response = defaults.server_error(request)
    response.status_code = 500
    if _is_outage(sys.exception()):
        response.status_code, response["Retry-After"] = 503, RETRY_SECONDS
    return response


def _is_outage(error: BaseException | None) -> bool:
    """Of PostgreSQL or of S3, whose library may not be installed."""
    is_s3 = type(error).__module__ == "botocore.exceptions"
    return is_s3 or isinstance(error, OperationalError | InterfaceError)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    request.get_host()  # It refuses a foreign host, as the API's views do.
    message = _("There is no such route or record. An id is a whole number of up to 18 digits.")
    return JsonResponse({"error": message}, status=404)
