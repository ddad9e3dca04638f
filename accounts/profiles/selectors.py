from collections.abc import Collection, Iterable

from django.db.models.functions import Upper
from msgspec.structs import replace

from accounts import names
from accounts.counts.selectors import Counts
from accounts.models import User
from accounts.profiles.cache import ACCOUNTS, IDS_BY_NAME, Account
from accounts.profiles.former_names import former_owner_id
from accounts.states import no_such_account
from core.cache.values import Fetched


def accounts_by_id(
    account_ids: Collection[int], *, with_suspended: bool = False, fetched: Fetched | None = None
) -> dict[int, Account]:
    """The accounts that exist, in the order given. A suspended one shows only its name."""
    found = ACCOUNTS.get_many(account_ids, fetched)
    return {
        id: _blanked(account) if account.suspended else account
        for id in account_ids
        if (account := found.get(id)) and (with_suspended or not account.suspended)
    }


def account_by_id(account_id: int, *, with_suspended: bool = False) -> Account:
    """Raises `NotFound`."""
    if account := accounts_by_id([account_id], with_suspended=with_suspended).get(account_id):
        return account
    raise no_such_account()


def account_by_name(name: str, *, with_suspended: bool = False) -> Account:
    """The account that has that name, in any letter case, or last had it. Raises `NotFound`."""
    if names.is_valid(name) and (
        account_id := IDS_BY_NAME.get(name.lower()) or former_owner_id(name)
    ):
        return account_by_id(account_id, with_suspended=with_suspended)
    raise no_such_account()


def may_see_account(viewer_id: int | None, account: Account) -> bool:
    """The one judge of whether someone may know of an account at all."""
    return viewer_id is not None or not account.is_for_members


def visible_account(viewer_id: int | None, id_or_name: int | str) -> Account:
    """For a route that is open to visitors. It may be suspended. Raises `NotFound`."""
    if isinstance(id_or_name, str):
        account = account_by_name(id_or_name, with_suspended=True)
    else:
        account = account_by_id(id_or_name, with_suspended=True)
    if may_see_account(viewer_id, account):
        return account
    raise no_such_account()


def ids_by_name(usernames: Iterable[str]) -> dict[str, int]:
    """Accounts' ids, by the name in lower case. Some may be suspended, or being deleted."""
    return IDS_BY_NAME.get_many({name.lower() for name in usernames if names.is_valid(name)})


def _blanked(account: Account) -> Account:
    texts = dict.fromkeys(["display_name", "bio", "avatar", "header"], "")
    return replace(account, **texts, profile_fields=[], counts=Counts())


def match_names(usernames: Iterable[str]) -> dict[str, int]:
    """As `ids_by_name`, but from SQL: for thousands of names that may be nobody's."""
    wanted = list({name.upper() for name in usernames if names.is_valid(name)})
    users = User.objects.filter(state__in=[User.State.PRESENT, User.State.SUSPENDED])
    named = users.alias(upper=Upper("username")).filter(upper__in=wanted)
    return {name.lower(): id for name, id in named.values_list("username", "id")}


def usernames_by_id(account_ids: Collection[int]) -> dict[int, str]:
    """Accounts' names, the suspended too. From SQL, since an export would crowd the cache."""
    users = User.objects.filter(pk__in=account_ids).exclude(state=User.State.DELETED)
    return dict(users.values_list("id", "username"))
