"""Fits allauth's sign-up and mail to the site's own rules."""

from typing import Any

from allauth.account.forms import SignupForm
from allauth.account.internal.stagekit import clear_login
from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.auth.adapter import SignInAdapter
from accounts.models import User
from core import mail
from core.errors import Refused
from core.text.forms import MultilineField
from socialgraph.community.about.selectors import this_site
from socialgraph.community.models import MAX_REASON_LENGTH
from socialgraph.community.sign_up.services import SignUp, join, usable_invitations

SESSION_KEY = "invitation"


def is_invited(request: HttpRequest) -> bool:
    return (
        SESSION_KEY in request.session and usable_invitations(request.session[SESSION_KEY]).exists()
    )


class SignUpForm(SignupForm):  # type: ignore[misc]  # allauth ships no types.
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The honeypot, hidden by a class: allauth's inline style would break the page's policy.
        self.fields["homepage"].widget.attrs = {"tabindex": -1, "autocomplete": "off"}
        if this_site().sign_up == SignUp.APPROVAL and not is_invited(context.request):
            self.fields["reason"] = MultilineField(
                label=_("Why would you like to join?"),
                help_text=_("A moderator approves each new account."),
                max_length=MAX_REASON_LENGTH,
            )


class Adapter(SignInAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        mode = this_site().sign_up
        return is_invited(request) if mode == SignUp.INVITATION else mode != SignUp.CLOSED

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        code, reason = request.session.pop(SESSION_KEY, ""), form.cleaned_data.get("reason", "")
        try:
            join(user, code=code, reason=reason)
        except Refused as refusal:
            messages.error(request, str(refusal))
            raise ImmediateHttpResponse(redirect("account_signup")) from None
        return user

    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse | None:
        if user.state != User.State.PENDING:
            refusal: HttpResponse | None = super().pre_login(request, user, **options)
            return refusal
        if options["signup"]:
            user.emailaddress_set.get().send_confirmation(request, signup=True)  # type: ignore[attr-defined]  # allauth's.
        clear_login(request)
        return redirect("awaiting_approval")

    def send_mail(self, template_prefix: str, email: str, words: dict[str, Any]) -> None:
        site = {"name": this_site().name, "domain": context.request.get_host()}
        message = self.render_mail(
            template_prefix, email, {**words, "email": email, "current_site": site}
        )
        mail.send_later(to=email, subject=f"[{site['name']}] {message.subject}", body=message.body)
