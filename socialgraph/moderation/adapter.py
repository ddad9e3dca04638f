from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from socialgraph.community.sign_up.adapter import Adapter as SignUpAdapter
from socialgraph.moderation import telling


class Adapter(SignUpAdapter):
    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        """Whoever signs in to a suspended account sees why it is, and can appeal."""
        if user.state == User.State.SUSPENDED:
            return redirect("standing", telling.signed(user.pk))
        return redirect("account_inactive")
