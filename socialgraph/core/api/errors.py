"""Every error of the API is `{"error": text}`, under the status that Mastodon gives it."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.utils.translation import gettext_lazy as _
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from socialgraph.core.errors import Refused


class ErrorSerializer(serializers.Serializer[Any]):
    error = serializers.CharField()
    error_description = serializers.CharField(required=False, help_text="From OAuth.")


class BodyTooLarge(exceptions.APIException):
    status_code = 413


class UserRequired(exceptions.APIException):
    status_code = 422
    default_detail = _("This needs an account's token, or a service key with X-Act-As.")


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"error": str(error)}, error.status)
    if isinstance(error, SuspiciousOperation):
        return Response({"error": str(error)}, 400)
    if isinstance(error, exceptions.ValidationError):
        message, code = first_fault(error.detail)
        return Response({"error": message}, 400 if code == "required" else 422)
    response = views.exception_handler(error, context)
    if response is not None:
        response.data = {"error": response.data["detail"]}
    return response


def first_fault(errors: Any) -> tuple[str, str | None]:
    """A message that names the parameter, and DRF's code for it."""
    name, detail = next(_faults(errors, ""))
    # It may quote the input, which may be long, or no valid Unicode.
    return f"{name}: {detail}"[:500].encode(errors="replace").decode(), detail.code


def _faults(detail: Any, name: str) -> Iterator[tuple[str, exceptions.ErrorDetail]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _faults(inner, f"{name}[{key}]" if name else key)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _faults(inner, name)
    else:
        yield name, detail
