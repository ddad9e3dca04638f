from datetime import timedelta
from typing import Any

from allauth.account.utils import perform_login
from allauth.account.views import SignupView
from allauth.core import ratelimit
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from accounts import names
from accounts.models import User
from accounts.profiles.selectors import account_by_id
from core.db import locks
from core.db.paging import Cursor
from core.web.pages import member_page, signed_in_id
from follows.discovery.suggestions import Suggestions
from socialgraph.community.packs.selectors import page_of_packs

SUGGESTED, PACKS = 12, 5
REPEAT_WINDOW = timedelta(minutes=5)
SIGNED_UP_WITH = ("username", "email", "password1")


@member_page
def first_steps(request: HttpRequest) -> HttpResponse:
    account_id = signed_in_id(request)
    context = {
        "following": account_by_id(account_id).counts.following,
        "packs": page_of_packs(account_id, Cursor(PACKS)).items,
        "suggestions": Suggestions(account_id).take(SUGGESTED),
    }
    return render(request, "community/sign_up/first_steps.html", context)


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
