"""Collects an API request's input from its query string and its body."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser, JSONParser
from rest_framework.request import Request

from core.api.errors import BodyTooLarge
from core.parameters import Parameters, nest

MAX_DEPTH = 32


class LargeJsonParser(BaseParser):
    """For a route with `BODY_BYTES`. DRF holds its own parser to Django's limit for all routes."""

    media_type = JSONParser.media_type

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        return JSONParser().parse(*args, **kwargs)


def gather(request: Request, takes: type[Parameters]) -> dict[str, Any]:
    """The query string and the body together, whatever the method."""
    given = nest(request.query_params) if request.META.get("QUERY_STRING") else {}
    if (length := request.META.get("CONTENT_LENGTH") or "0") != "0":
        given |= _body(request, int(length) if length.isdecimal() else 0, takes)
    _check_depth(given)
    return given


def _body(request: Request, length: int, takes: type[Parameters]) -> Mapping[str, Any]:
    is_upload = request.content_type.startswith("multipart/")
    limit = takes.BODY_BYTES or settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    limit += takes.FILE_BYTES if is_upload else 0
    if length > limit:
        raise BodyTooLarge(_("The request's body is over %(limit)d bytes.") % {"limit": limit})
    try:
        body = request.data
    except RecursionError:
        raise _too_deep() from None
    if not isinstance(body, Mapping):
        raise ParseError(_("The JSON body must be an object."))
    return nest(body) if isinstance(body, QueryDict) else body


def _check_depth(given: Any) -> None:
    level = [given]
    for _depth in range(MAX_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [v for values in inside for v in values if isinstance(v, dict | list)]):
            return
    raise _too_deep()


def _too_deep() -> ParseError:
    return ParseError(
        _("The parameters are nested too deeply: %(limit)d levels at most.") % {"limit": MAX_DEPTH}
    )
