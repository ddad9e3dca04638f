from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from socialgraph.community.sign_up.adapter import Adapter as SignUpAdapter
from socialgraph.moderation import telling


class Adapter(SignUpAdapter):
    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        """Whoever signs in to a suspended account sees why it is, and can appeal.

        This comes before any second factor, so an account with one has only the link in its mail.
        """
        if user.state == User.State.SUSPENDED and not is_mfa_enabled(user):
            return redirect("standing", telling.signed(user))
        return redirect("account_inactive")
