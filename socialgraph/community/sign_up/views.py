from datetime import timedelta
from typing import Any

from allauth.account.utils import perform_login
from allauth.account.views import SignupView
from allauth.core import ratelimit
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import User
from core.db import locks
from core.web.pages import member_page, public_page, signed_in_id
from follows.discovery.suggestions import Suggestions
from socialgraph.community.sign_up.adapter import SESSION_KEY
from socialgraph.community.sign_up.services import usable_invitations

SUGGESTED = 12
REPEAT_WINDOW = timedelta(minutes=5)
SIGNED_UP_WITH = ("username", "email", "password1")


@public_page
def accept_invitation(request: HttpRequest, code: str) -> HttpResponse:
    if usable_invitations(code).exists():
        request.session[SESSION_KEY] = code
    else:
        messages.error(request, _("That invitation has been used, or has run out."))
    return redirect("account_signup")


@member_page
def first_steps(request: HttpRequest) -> HttpResponse:
    suggestions = Suggestions(signed_in_id(request)).take(SUGGESTED)
    return render(request, "community/sign_up/first_steps.html", {"suggestions": suggestions})


class SignUp(SignupView):  # type: ignore[misc]  # allauth ships no types.
    """A form that is sent twice makes one account, and either answer signs in to it."""

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with transaction.atomic():
            locks.take_turn(f"sign-up of {request.POST.get('username', '').strip().lower()!a}")
            response: HttpResponse = super().post(request, *args, **kwargs)
            return response

    def form_invalid(self, form: Any) -> HttpResponse:
        response: HttpResponse
        if user := self._just_made():
            response = perform_login(
                self.request, user, redirect_url=self.get_success_url() or reverse("first_steps")
            )
        else:
            response = super().form_invalid(form)
        return response

    def _just_made(self) -> User | None:
        """The account that these very answers have made. Wrong passwords count, as at sign-in."""
        name, email, password = (self.request.POST.get(each, "") for each in SIGNED_UP_WITH)
        recent = User.objects.filter(date_joined__gt=timezone.now() - REPEAT_WINDOW)
        made = (
            recent.filter(username=name.strip()).first() if names.is_valid(name.strip()) else None
        )
        if made is None or made.email != email.strip().lower():
            return None
        is_allowed = ratelimit.consume(self.request, action="login_failed", key=made.username)
        return made if is_allowed and made.check_password(password) else None
