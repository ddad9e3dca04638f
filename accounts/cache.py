"""Accounts as the reads see them, cached by id and by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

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
    counts: Counts

    @property
    def name(self) -> str:
        return self.display_name or self.username


def _load_accounts(ids: Sequence[int]) -> dict[int, Account]:
    users = User.objects.present().filter(pk__in=ids)
    rows = users.values_list("id", "username", "display_name", "bio", "date_joined")
    counts = read_counts(ids)
    return {row[0]: Account(*row, counts.get(row[0], Counts())) for row in rows}


def _load_ids(names: Sequence[str]) -> dict[str, int]:
    users = User.objects.annotate(upper=Upper("username"))
    ids = dict(users.filter(upper__in=[name.upper() for name in names]).values_list("upper", "id"))
    return {name: ids[name.upper()] for name in names if name.upper() in ids}


ACCOUNTS = CachedValues(key=lambda id: f"account:{{{id}}}", load=_load_accounts, shape=Account)
IDS_BY_NAME = CachedValues(key=lambda name: f"name:{{{name.lower()}}}", load=_load_ids, shape=int)
