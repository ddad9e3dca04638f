from django.http import HttpRequest, HttpResponse

from accounts.models import User
from socialgraph.core import rates
from socialgraph.core.api.middleware import View
from socialgraph.core.pages import refusal_past


def limit_buttons(get_response: View) -> View:
    """Apart from its API calls, or a runaway app would keep its owner from revoking it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and isinstance(request.user, User):
            rate = rates.account_rate(f"pages:{request.user.pk}", new_until=request.user.new_until)
            if refusal := refusal_past(request, rate):
                return refusal
        return get_response(request)

    return middleware
