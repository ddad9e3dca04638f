"""Mail from the site to its members."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.auth.addresses import confirmed
from accounts.models import User


class OptionalMail(NamedTuple):
    salt: str
    """Of its unsubscribe links."""
    title: StrOrPromise
    stop: StrOrPromise
    stopped: StrOrPromise


# By the column that says whether an account wants it.
OPTIONAL = {
    "wants_digest": OptionalMail(
        "site.digest",
        _("Daily digest"),
        _("Stop sending me digests"),
        _("You will get no more digests."),
    ),
    "wants_reminders": OptionalMail(
        "site.reminders",
        _("Unread mentions and requests"),
        _("Stop sending me these"),
        _("You will get no more of these by email."),
    ),
    "wants_announcements": OptionalMail(
        "site.announcements",
        _("Announcements"),
        _("Stop sending me announcements"),
        _("You will get no more announcements by email."),
    ),
}


def readers(users: Collection[User]) -> Iterator[tuple[User, str]]:
    """Those who have a confirmed main address, with it. Each one's language is active in turn."""
    main = confirmed().filter(user__in=users, primary=True)
    addresses = dict(main.values_list("user_id", "email"))
    for user in users:
        if user.pk in addresses:
            with translation.override(user.language or settings.LANGUAGE_CODE):
                yield user, addresses[user.pk]


def link(page: str, *arguments: object) -> str:
    return settings.SOCIALGRAPH_URL + reverse(page, args=arguments)


def unsubscribe_link(column: str, account_id: int) -> str:
    return link("unsubscribe", signing.Signer(salt=OPTIONAL[column].salt).sign(str(account_id)))


def unsubscribe_headers(address: str) -> dict[str, str]:
    return {
        "List-Unsubscribe": f"<{address}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }


def subscription(signed_id: str) -> tuple[str, int] | None:
    """The column and the account that an unsubscribe link is for."""
    for column, kind in OPTIONAL.items():
        try:
            return column, int(signing.Signer(salt=kind.salt).unsign(signed_id))
        except signing.BadSignature:
            continue
    return None
