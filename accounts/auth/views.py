import secrets
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.forms import ReauthenticateForm
from allauth.account.views import ConfirmEmailView
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from accounts.auth import access
from accounts.auth.tokens import USER_SCOPES, checksum_of
from accounts.models import MAX_APP_NAME_CODE_POINTS, MAX_APP_NAME_LENGTH
from core.errors import Refused
from core.text.forms import LineField
from core.web.actions import Parts, action, ask_first
from core.web.pages import member_page, signed_in_id

# In the session: the keys of the forms that have made a token, hashed, since one gives its token.
USED_KEYS, KEYS_KEPT = "token_forms", 20


def new_key() -> str:
    return secrets.token_hex(16)


class TokenForm(forms.Form):
    key = forms.CharField(
        min_length=32, max_length=32, required=False, widget=forms.HiddenInput, initial=new_key
    )
    name = LineField(
        label=_("What it is for"),
        max_length=MAX_APP_NAME_LENGTH,
        code_points=MAX_APP_NAME_CODE_POINTS,
    )
    scopes = forms.ChoiceField(
        label=_("What it may do"),
        choices=[("read", _("Read only")), (USER_SCOPES, _("Read and write"))],
    )


@member_page
def apps_and_tokens(request: HttpRequest) -> HttpResponse:
    found = access.tokens_of(signed_in_id(request))
    context = {
        "apps": [each for each in found if not access.is_personal(each)],
        "tokens": [each for each in found if access.is_personal(each)],
    }
    return render(request, "accounts/auth/access.html", context)


@never_cache
@login_required
@reauthentication_required  # type: ignore[untyped-decorator]  # allauth ships no types.
def new_token(request: HttpRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST if request.method == "POST" else None), ""
    if form.is_valid():
        key, used = form.cleaned_data.pop("key") or new_key(), request.session.get(USED_KEYS, [])
        checksum = checksum_of(key.encode())
        try:
            secret = access.create_personal_token(
                account_id=signed_in_id(request),
                key=key,
                is_repeat=checksum in used,
                **form.cleaned_data,
            )
            request.session[USED_KEYS] = [*used[-KEYS_KEPT:], checksum]
        except Refused as refusal:
            form = TokenForm({**request.POST.dict(), "key": new_key()})
            form.add_error(None, str(refusal))
    return render(request, "accounts/auth/new_token.html", {"form": form, "secret": secret})


@action
def revoke(request: HttpRequest, user_id: int, token_id: int) -> Parts:
    app = access.own_token(user_id, token_id).application
    name = {"name": app.name if app else _("Issued by the site's operator")}
    question = _("Revoke “%(name)s”? Whatever uses it stops working at once.")
    ask_first(request, question % name, yes=_("Revoke"))
    gone = [each.pk for each in access.tokens_of(user_id) if app and each.application == app]
    access.revoke(account_id=user_id, token_id=token_id)
    return Parts("accounts/auth/revoked.html", {"token_ids": {token_id, *gone}})


class ConfirmAddress(ConfirmEmailView):  # type: ignore[misc]  # allauth ships no types.
    """The link proves the mailbox, and the account's session or password proves the account.

    With the link alone, whoever got it through a typo could confirm, and then reset the password.
    """

    template_name = "account/confirm_address.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        return {"form": self.object and self._password_form(), **context}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.object = self.get_object()
        if (form := self._password_form(request.POST)) and not form.is_valid():
            return render(request, self.template_name, self.get_context_data() | {"form": form})
        response: HttpResponse = super().post(request, *args, **kwargs)
        return response

    def _password_form(self, data: QueryDict | None = None) -> forms.Form | None:
        owner = self.object.email_address.user
        return None if self.request.user == owner else ReauthenticateForm(data, user=owner)
