"""What a write must know of an account. It is read from SQL, under the account's lock."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from socialgraph.core import sql
from socialgraph.core.errors import NotFound

_LOAD = """
    SELECT id, state, locked, must_confirm_email, new_until, default_visibility
    FROM account WHERE id = ANY((SELECT %s::bigint[])::bigint[])
"""


class Standing(NamedTuple):
    state: str = User.State.DELETED
    locked: bool = False
    must_confirm_email: bool = False
    new_until: datetime | None = None
    default_visibility: str = "public"

    @property
    def is_new(self) -> bool:
        return self.new_until is not None and timezone.now() < self.new_until


def standings(account_ids: Iterable[int]) -> dict[int, Standing]:
    """Under the accounts' locks, the answer holds until the write commits."""
    unknown = dict.fromkeys(account_ids, Standing())
    rows = sql.lookup(_LOAD, [sql.id_array(unknown)])
    return unknown | {id: Standing(*standing) for id, *standing in rows}


def require_present(account_ids: Iterable[int]) -> dict[int, Standing]:
    """As `standings`, but raises `NotFound` if any is suspended or gone."""
    found = standings(account_ids)
    if any(standing.state != User.State.PRESENT for standing in found.values()):
        raise NotFound(_("There is no such account."))
    return found
