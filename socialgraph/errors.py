"""Errors from outside any view: JSON under `/api/`, and a page elsewhere."""

import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt

from core.db.recovery import is_outage
from core.images import backends
from core.web.middleware import is_api
from core.web.pages import for_readers
from socialgraph.front.limits import refusal

RETRY_SECONDS = 5
FOREIGN_HOST = _("This site does not answer to that host name.")
MALFORMED = _("The request is malformed or too large.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    is_foreign = isinstance(exception, DisallowedHost)
    if is_api(request):
        return JsonResponse({"error": FOREIGN_HOST if is_foreign else MALFORMED}, status=400)
    if is_foreign:
        # With the request, the page would ask for its host again.
        return HttpResponseBadRequest(render_to_string("400.html"))
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if getattr(error, "errno", None) in backends.DISK_FULL:
        return refusal(request, HTTPStatus.INSUFFICIENT_STORAGE)
    if is_api(request):
        response: HttpResponse = JsonResponse({"error": _("The server failed. Try again.")})
    else:
        response = HttpResponse(render_to_string("500.html"))
    response.status_code = 500
    if is_outage(error) or isinstance(error, backends.Unavailable):
        response.status_code, response["Retry-After"] = 503, RETRY_SECONDS
    return response


@for_readers
@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    message = _("There is no such route or record. An id is a whole number of up to 18 digits.")
    return JsonResponse({"error": message}, status=404)
