"""Accounts as the reads see them, cached by id and by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F
from django.db.models.functions import Upper

from accounts.counts.selectors import Counts, read_counts
from accounts.models import User
from socialgraph.core.cache.values import CachedValues


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    username: str
    display_name: str
    bio: str
    created_at: datetime
    locked: bool
    hides_lists: bool
    discoverable: bool
    suspended: bool
    counts: Counts

    @property
    def name(self) -> str:
        return self.display_name or self.username


def _load_accounts(ids: Sequence[int]) -> dict[int, Account]:
    users = User.objects.filter(pk__in=ids).exclude(state=User.State.DELETED)
    columns = ("id", "username", "display_name", "bio", "locked", "hides_lists", "discoverable")
    # Before the counts: an import commits the two together, and invalidates no account it made.
    rows: list[Any] = list(users.values(*columns, "state", created_at=F("date_joined")))
    counts = read_counts(ids)
    return {
        row["id"]: Account(
            suspended=row.pop("state") == User.State.SUSPENDED,
            counts=counts.get(row["id"], Counts()),
            **row,
        )
        for row in rows
    }


def _load_ids(names: Sequence[str]) -> dict[str, int]:
    users = User.objects.annotate(upper=Upper("username"))
    rows = users.filter(upper__in=[name.upper() for name in names]).values_list("username", "id")
    return {name.lower(): id for name, id in rows}


# Suspended accounts are here too. Read through `profiles.selectors`, which leave them out.
ACCOUNTS = CachedValues("account", id_type=int, shape=Account, load=_load_accounts)
# By the name in lower case.
IDS_BY_NAME = CachedValues("name", id_type=str, shape=int, load=_load_ids)
