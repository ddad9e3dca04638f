"""Mail that tells an account's owner of a change to how it signs in, whoever made the change."""

from collections.abc import Iterable

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.auth import addresses
from accounts.models import User
from core import mail

PASSWORD = gettext_noop("The password of @%(name)s was changed")
USERNAME = gettext_noop("Your username was changed to @%(name)s")
MAIN_ADDRESS = gettext_noop("The email address of @%(name)s was changed to %(address)s")
ADDRESS_ADDED = gettext_noop("The email address %(address)s was added to @%(name)s")
ADDRESS_REMOVED = gettext_noop("The email address %(address)s was removed from @%(name)s")
FACTOR_ADDED = gettext_noop("Two-factor authentication was turned on for @%(name)s")
FACTOR_REMOVED = gettext_noop("Two-factor authentication was turned off for @%(name)s")
RECOVERY_CODES = gettext_noop("New recovery codes were made for @%(name)s")


def tell(user: User, change: str, *, address: str = "", also: Iterable[str] = ()) -> None:
    """Write to each confirmed address, and `also` to those that the account has just lost."""
    with translation.override(user.language or settings.LANGUAGE_CODE):
        subject = _(change) % {"name": user.username, "address": address}
        advice = _("If you did not expect this, reset your password and tell the site's staff:")
        links = [
            settings.SOCIALGRAPH_URL + reverse(page) for page in ("account_reset_password", "about")
        ]
        body = "\n\n".join([subject, advice, *links])
    for recipient in sorted(addresses.confirmed_of(user).union(also)):
        mail.send_later(to=recipient, subject=subject, body=body)
