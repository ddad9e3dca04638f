"""What a write must know of an account. It is read from SQL, under the account's lock."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from core.db import locks, sql
from core.errors import Forbidden, NotFound, Refused


class AccountState(NamedTuple):
    state: str = User.State.DELETED
    locked: bool = False
    must_confirm_email: bool = False
    new_until: datetime | None = None
    default_visibility: str = "public"
    quote_policy: str = "public"
    message_policy: str = "followed"
    is_staff: bool = False
    is_topic: bool = False
    owner_id: int | None = None

    @property
    def is_new(self) -> bool:
        return self.new_until is not None and timezone.now() < self.new_until


# Not by the ORM: see `sql.prepared`.
_LOAD = f"""
    SELECT id, {", ".join(AccountState._fields)} FROM account
    WHERE id = ANY((SELECT %s::bigint[])::bigint[])
"""


def account_states(account_ids: Iterable[int]) -> dict[int, AccountState]:
    """The state of each, in which one that has no row is deleted.

    Under the accounts' locks, the answer holds until the write commits.
    """
    unknown = dict.fromkeys(account_ids, AccountState())
    rows = sql.prepared(_LOAD, [sql.id_array(unknown)])
    return unknown | {id: AccountState(*columns) for id, *columns in rows}


def require_present(account_ids: Iterable[int]) -> dict[int, AccountState]:
    """As `account_states`, but raises `NotFound` if any is suspended or gone."""
    found = account_states(account_ids)
    if any(account.state != User.State.PRESENT for account in found.values()):
        raise no_such_account()
    return found


def require_not_deleted(account_ids: Iterable[int]) -> dict[int, AccountState]:
    """As `require_present`, but a suspended account will do."""
    found = account_states(account_ids)
    if any(account.state == User.State.DELETED for account in found.values()):
        raise no_such_account()
    return found


def lock_own_account(account_id: int, also: Iterable[int] = ()) -> AccountState:
    """Lock an account and its quota, for a write of its own. Raises as `require_present` does.

    So its writes of this kind commit one at a time, in id order, and a limit on them is exact.
    `also` has any other accounts to which the write adds rows.
    """
    locks.acquire(shared=[account_id, *also], quotas=[account_id])
    return require_present([account_id])[account_id]


def lock_confirmed_account(account_id: int, also: Iterable[int] = ()) -> AccountState:
    """As `lock_own_account`, for a write that others will read. Raises `Forbidden` too."""
    if (account := lock_own_account(account_id, also)).must_confirm_email:
        raise Forbidden(_("Confirm your email address first, by the link that was sent to it."))
    return account


def require_not_owner(account_id: int, others: Iterable[AccountState]) -> None:
    """For a write that would take an account out of these. Raises `Refused`."""
    if any(other.owner_id == account_id for other in others):
        raise Refused(_("You own this group, so you cannot leave it. You can delete it."))


def no_such_account() -> NotFound:
    return NotFound(_("There is no such account."))
