from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.models import User
from socialgraph.core import rates
from socialgraph.core.api.middleware import View, is_api


def limit_buttons(get_response: View) -> View:
    """What an account sends from a page counts towards the same limit as its API calls."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and not is_api(request) and isinstance(request.user, User):
            is_new = bool(request.user.new_until and timezone.now() < request.user.new_until)
            usage = rates.spend(rates.account_rate(request.user.pk, is_new=is_new))
            if usage and usage.left < 0:
                response = render(request, "429.html", status=429)
                response["Retry-After"] = usage.headers["Retry-After"]
                return response
        return get_response(request)

    return middleware
