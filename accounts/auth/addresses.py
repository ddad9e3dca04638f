"""An account's e-mail addresses. Until one is confirmed, it resets nothing and reserves nothing.

allauth keeps a row for each. The main one, which it calls primary, is also `User.email`.
"""

from allauth.account.models import EmailAddress
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from core.errors import Refused


def confirmed() -> QuerySet[EmailAddress]:
    """The confirmed addresses, less any that a bulk update of `User.email` left behind."""
    is_current = Q(primary=False) | Q(email__iexact=F("user__email"))
    rows: QuerySet[EmailAddress] = EmailAddress.objects.filter(is_current, verified=True)
    return rows


def confirmed_of(user: User) -> set[str]:
    return set(confirmed().filter(user=user).values_list("email", flat=True))


def owner_of(address: str) -> User | None:
    """The account that has confirmed it."""
    row = confirmed().filter(email=address.lower()).select_related("user").first()
    return row.user if row else None


def account_to_sign_in(address: str) -> User | None:
    """The address's owner or, so that a newcomer gets in, the latest account that gave it."""
    return owner_of(address) or User.objects.filter(email=address.lower()).last()


def replace_main(user: User, *, old: str) -> set[str]:
    """Follow a change of `User.email`. Raises `Refused` if the new address is another account's.

    Where allauth's page made the change, its rows are right already. Otherwise the old address
    goes, and one that is new to the account is confirmed if the old one was. Returns the
    confirmed addresses that went.
    """
    rows = EmailAddress.objects.filter(user=user)
    if rows.filter(email=user.email, primary=True).exists():
        return set()
    if EmailAddress.objects.filter(email=user.email, verified=True).exclude(user=user).exists():
        raise Refused(_("Another account has that email address."))
    replaced = rows.filter(Q(primary=True) | Q(email=old))
    retired = set(replaced.filter(verified=True).values_list("email", flat=True))
    replaced.delete()
    if not rows.filter(email=user.email).update(primary=True) and retired and user.email:
        rows.create(user=user, email=user.email, primary=True, verified=True)
    return retired


def promote(row: EmailAddress) -> None:
    """Make an account's only confirmed address its main one."""
    # Any other confirmed row was left behind by a bulk update, and would now count again.
    EmailAddress.objects.filter(user=row.user, verified=True).exclude(pk=row.pk).delete()
    row.set_as_primary()


def vouch_for_main(user: User) -> None:
    """Count `User.email` as confirmed, on a superuser's word."""
    EmailAddress.objects.update_or_create(
        user=user, email=user.email, defaults={"primary": True, "verified": True}
    )


class ResetTokens(PasswordResetTokenGenerator):
    """A link that resets a password works only while the confirmed addresses stay the same."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + "|".join(sorted(confirmed_of(user)))
