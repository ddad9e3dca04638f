"""Fits allauth's sign-up and mail to the site's own rules."""

from typing import Any

from allauth.account.forms import SignupForm
from allauth.account.internal.stagekit import clear_login
from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.auth.adapter import SignInAdapter
from accounts.models import User
from accounts.profiles import former_names
from core import mail
from core.errors import Refused
from core.text.forms import MultilineField
from socialgraph.community.about.selectors import this_site
from socialgraph.community.invitations.sessions import SESSION_KEY, invitation_in
from socialgraph.community.models import MAX_REASON_LENGTH
from socialgraph.community.sign_up.services import Credentials, join, may_join, needs_approval


class JoiningForm(forms.Form):
    """What the two forms that sign up share. It asks for a reason where one must be approved."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.credentials = self.credentials_in(context.request)
        if needs_approval(self.credentials):
            self.fields["reason"] = MultilineField(
                label=_("Why would you like to join?"),
                help_text=_("A moderator approves each new account."),
                max_length=MAX_REASON_LENGTH,
            )

    def credentials_in(self, request: HttpRequest) -> Credentials:
        return _credentials(request)


class SignUpForm(JoiningForm, SignupForm):  # type: ignore[misc]  # allauth ships no types.
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The honeypot, hidden by a class: allauth's inline style would break the page's policy.
        self.fields["homepage"].widget.attrs = {"tabindex": -1, "autocomplete": "off"}
        if invitation := invitation_in(context.request):
            self.initial["email"] = invitation.email


def _credentials(request: HttpRequest) -> Credentials:
    return Credentials(request.session.get(SESSION_KEY, ""))


class Adapter(SignInAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return may_join(_credentials(request))

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name: str = super().clean_username(username, shallow)
        if not shallow and former_names.kept().filter(name=name.lower()).exists():
            raise self.validation_error("username_taken")
        return name

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        request.session.pop(SESSION_KEY, "")
        try:
            join(user, form.credentials, reason=form.cleaned_data.get("reason", ""))
        except Refused as refusal:
            messages.error(request, str(refusal))
            raise ImmediateHttpResponse(redirect("account_signup")) from None
        if not user.must_confirm_email:
            self.stash_verified_email(request, user.email)
        return user

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse | None:
        if user.state != User.State.PENDING:
            refusal: HttpResponse | None = super().pre_login(request, user, **options)
            return refusal
        if options["signup"] and user.must_confirm_email:
            user.emailaddress_set.get(primary=True).send_confirmation(request, signup=True)  # type: ignore[attr-defined]  # allauth's.
        clear_login(request)
        return redirect("awaiting_approval")

    def send_mail(self, template_prefix: str, email: str, words: dict[str, Any]) -> None:
        site = {"name": this_site().name, "domain": context.request.get_host()}
        message = self.render_mail(
            template_prefix, email, {**words, "email": email, "current_site": site}
        )
        mail.send_later(to=email, subject=f"[{site['name']}] {message.subject}", body=message.body)
