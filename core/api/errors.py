"""Every error of the API is `{"error": text}`, under the status that Mastodon gives it."""

from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.utils.translation import gettext_lazy as _
from rest_framework import exceptions, views
from rest_framework.response import Response

from core.errors import Refused
from core.parameters import first_fault


class BodyTooLarge(exceptions.APIException):
    status_code = 413


class UserRequired(exceptions.APIException):
    status_code = 422
    default_detail = _("This needs an account's token, or a service key with X-Act-As.")


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"error": error.in_full}, error.status)
    if isinstance(error, SuspiciousOperation):
        return Response({"error": str(error)}, 400)
    if isinstance(error, exceptions.ValidationError):
        message, code = first_fault(error.detail)
        return Response({"error": message}, 400 if code == "required" else 422)
    response = views.exception_handler(error, context)
    if response is not None:
        response.data = {"error": response.data["detail"]}
    return response
