"""What the server-rendered views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from socialgraph.core.errors import Refused
from socialgraph.core.paging import MAX_ID, Cursor


def page_cursor(request: HttpRequest, *, limit: int = 20) -> Cursor:
    field = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    try:
        return Cursor(limit, max_id=field.clean(request.GET.get("max_id")))
    except forms.ValidationError:
        raise BadRequest(_("The max_id in this address is not an id.")) from None


def action(view: Callable[..., None]) -> Callable[..., HttpResponse]:
    """Make a button's view out of a function that takes the request and the signed-in user's id.

    It leads back to the page in the form's `next`, which then shows the outcome or the refusal.
    """

    @require_POST
    @wraps(view)
    def act(request: HttpRequest, **arguments: Any) -> HttpResponse:
        back = request.POST.get("next", "")
        if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
            back = "/"
        if request.user.pk is None:
            return redirect_to_login(back)
        try:
            view(request, request.user.pk, **arguments)
        except Refused as refusal:
            messages.error(request, str(refusal))
        return HttpResponseRedirect(back)

    return act
