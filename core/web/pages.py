"""What the server-rendered views share."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    QueryDict,
    StreamingHttpResponse,
)
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django.views.generic import TemplateView
from django_htmx.http import HttpResponseClientRedirect

from core.db.paging import MAX_ID, Cursor
from core.errors import Refused
from core.parameters import Parameters, first_fault, nest
from core.web import rates

PageView = TypeVar("PageView", bound=Callable[..., HttpResponseBase])


def signed_in_id(request: HttpRequest) -> int:
    """The viewer's id, in a view that only members reach."""
    assert request.user.pk is not None
    return request.user.pk


def way_back(request: HttpRequest) -> str:
    """The form's `next`, if that is a page of this site."""
    back = request.POST.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return back if is_ours else "/"


def is_redrawn(request: HttpRequest) -> bool:
    """Whether a button has fetched a page again that its reader already had."""
    return "HX-Request" in request.headers


def to_sign_in(request: HttpRequest, back: str) -> HttpResponse:
    """As a whole page: htmx would put the form under a bar that still says one is signed in."""
    redirect = redirect_to_login(back)
    return HttpResponseClientRedirect(redirect.url) if is_redrawn(request) else redirect


def page_cursor(request: HttpRequest, *, limit: int = 20) -> Cursor:
    field = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    try:
        max_id, min_id = (field.clean(request.GET.get(name)) for name in ("max_id", "min_id"))
    except forms.ValidationError:
        raise BadRequest(_("The cursor in this address is not an id.")) from None
    return Cursor(limit, max_id=max_id, min_id=min_id)


def validated(parameters: type[Parameters], form: Mapping[str, Any]) -> dict[str, Any]:
    """A form's fields, checked as the API checks the same input. Raises `Refused`."""
    serializer = parameters(data=nest(form) if isinstance(form, QueryDict) else form)
    if not serializer.is_valid():
        raise Refused(first_fault(serializer.errors)[0])
    return dict(serializer.validated_data)


def action(view: Callable[..., None]) -> Callable[..., HttpResponse]:
    """Make a button's view out of a function that takes the request and the signed-in user's id.

    It leads back to the page in the form's `next`, which then shows the outcome or the refusal.
    """

    @require_POST
    @wraps(view)
    def act(request: HttpRequest, **arguments: Any) -> HttpResponse:
        back = way_back(request)
        if request.user.pk is None:
            return to_sign_in(request, back)
        try:
            view(request, request.user.pk, **arguments)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return HttpResponseRedirect(back)

    return act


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


def public_page(view: PageView) -> PageView:
    """For a page that anyone may read. It is never cached, since it may differ by viewer."""
    return require_safe(never_cache(view))


def member_page(view: PageView) -> PageView:
    """As `public_page`, but a visitor is sent to sign in first."""
    return public_page(login_required(view))
