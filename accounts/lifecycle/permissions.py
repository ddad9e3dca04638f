"""Who may delete an account by themselves."""

from allauth.core import ratelimit
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import Forbidden, TooMany


def require_owner(request: HttpRequest, *, account_id: int, confirmation: str) -> None:
    """`confirmation` is the password or, for an account that has none, the username."""
    user = User.objects.get(pk=account_id)
    if not ratelimit.consume(request, action="reauthenticate", user=user):
        raise TooMany(_("Too many tries. Wait a minute."))
    if not user.has_usable_password():
        if confirmation.lower() != user.username.lower():
            raise Forbidden(_("That is not your username."))
    elif not user.check_password(confirmation):
        raise Forbidden(_("That is not your password."))
