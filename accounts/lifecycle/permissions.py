"""Who may suspend, restore or delete an account. Each function raises `Refused` if they may not."""

from collections.abc import Collection

from allauth.core import ratelimit
from django.contrib.admin.models import LogEntry
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User
from socialgraph.core.errors import Forbidden, NotFound, TooMany


def require_moderator(*, moderator_id: int, account_ids: Collection[int]) -> None:
    users = User.objects.exclude(state=User.State.DELETED).in_bulk([moderator_id, *account_ids])
    if not ((moderator := users.get(moderator_id)) and moderator.may_moderate):
        raise Forbidden(_("Only a moderator can do this."))
    for account in map(users.get, account_ids):
        if account is None:
            raise NotFound(_("There is no such account."))
        if account == moderator:
            raise Forbidden(_("You cannot moderate your own account."))
        if account.is_staff and not moderator.is_superuser:
            raise Forbidden(_("Only a superuser can moderate a member of staff."))


def require_owner(request: HttpRequest, *, account_id: int, confirmation: str) -> None:
    """`confirmation` is the password or, for an account that has none, the username."""
    user = User.objects.get(pk=account_id)
    if LogEntry.objects.filter(user=user).exists():  # Its entries would go with it.
        raise Forbidden(_("The moderation log names your account, so an admin must delete it."))
    if not ratelimit.consume(request, action="reauthenticate", user=user):
        raise TooMany(_("Too many tries. Wait a minute."))
    if not user.has_usable_password():
        if confirmation.lower() != user.username.lower():
            raise Forbidden(_("That is not your username."))
    elif not user.check_password(confirmation):
        raise Forbidden(_("That is not your password."))
