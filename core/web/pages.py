"""What the server-rendered views share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    QueryDict,
    StreamingHttpResponse,
)
from django.shortcuts import render
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView

from core.db.paging import MAX_ID, Cursor
from core.errors import Refused
from core.parameters import Parameters, first_fault, nest
from core.web import rates

PageView = TypeVar("PageView", bound=Callable[..., HttpResponseBase])

_ID = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)


def signed_in_id(request: HttpRequest) -> int:
    """The viewer's id, in a view that only members reach."""
    assert request.user.pk is not None
    return request.user.pk


def page_cursor(request: HttpRequest, *, limit: int = 20) -> Cursor:
    return Cursor(
        limit, max_id=id_in_query(request, "max_id"), min_id=id_in_query(request, "min_id")
    )


def id_in_query(request: HttpRequest, name: str) -> int | None:
    try:
        id: int | None = _ID.clean(request.GET.get(name))
    except forms.ValidationError:
        raise BadRequest(_("The cursor in this address is not an id.")) from None
    return id


def validated(parameters: type[Parameters], form: Mapping[str, Any]) -> dict[str, Any]:
    """A form's fields, checked as the API checks the same input.

    Raises `Refused`, which names the field by its `label`, and never by the parameter's name.
    """
    serializer = parameters(data=nest(form) if isinstance(form, QueryDict) else form)
    if serializer.is_valid():
        return dict(serializer.validated_data)
    name, _colon, fault = first_fault(serializer.errors)[0].partition(": ")
    field = serializer.fields.get(name.partition("[")[0])
    label = field.label if field and isinstance(field.label, Promise) else None
    raise Refused(f"{label}: {fault}" if label else fault)


def refusal_past(request: HttpRequest, rate: rates.Rate) -> HttpResponse | None:
    """Count a call, and give the page that refuses it if it is one too many."""
    if (usage := rates.spend(rate)) is None or usage.left >= 0:
        return None
    response = render(request, "429.html", status=429)
    response["Retry-After"] = usage.headers["Retry-After"]
    return response


def attachment(name: str, chunks: Iterable[str]) -> StreamingHttpResponse:
    kind = "text/csv" if name.endswith(".csv") else "application/json"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(chunks, content_type=f"{kind}; charset=utf-8", headers=headers)


def plain_page(template: str) -> Callable[..., HttpResponseBase]:
    return never_cache(TemplateView.as_view(template_name=template))


def for_readers(view: PageView) -> PageView:
    """Declare that a members-only site closes this view to visitors, as it would anyway."""
    vars(view)["login_required"] = True
    return view


def public_page(view: PageView) -> PageView:
    """For a page that anyone who may read the site may read. It differs by viewer."""
    return for_readers(require_safe(never_cache(view)))


def member_page(view: PageView) -> PageView:
    """As `public_page`, but a visitor is sent to sign in first."""
    return public_page(login_required(view))
