"""Mail from the site to its members."""

from collections.abc import Collection, Iterator

from django.conf import settings
from django.core import signing
from django.urls import reverse
from django.utils import translation

from accounts.auth.addresses import confirmed
from accounts.models import User

# For each kind of mail that one can do without: the column that says so, and its links' salt.
OPTIONAL = {"wants_digest": "site.digest", "wants_announcements": "site.announcements"}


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
    return link("unsubscribe", signing.Signer(salt=OPTIONAL[column]).sign(str(account_id)))


def unsubscribe_headers(address: str) -> dict[str, str]:
    return {
        "List-Unsubscribe": f"<{address}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }


def subscription(signed_id: str) -> tuple[str, int] | None:
    """The column and the account that an unsubscribe link is for."""
    for column, salt in OPTIONAL.items():
        try:
            return column, int(signing.Signer(salt=salt).unsign(signed_id))
        except signing.BadSignature:
            continue
    return None
