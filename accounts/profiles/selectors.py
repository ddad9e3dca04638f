from django.utils.translation import gettext as _

from accounts import names
from accounts.cache import ACCOUNTS, IDS_BY_NAME, Account
from socialgraph.core.errors import NotFound


def account_by_id(account_id: int) -> Account:
    """Raises `NotFound`."""
    if account := ACCOUNTS.get(account_id):
        return account
    raise NotFound(_("There is no such account."))


def account_by_name(name: str) -> Account:
    """In any letter case. Raises `NotFound`."""
    if names.is_valid(name) and (account_id := IDS_BY_NAME.get(name)):
        return account_by_id(account_id)
    raise NotFound(_("There is no such account."))
