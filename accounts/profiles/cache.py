"""Accounts as the reads see them, cached by id and by name."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.db.models.functions import Upper

from accounts.counts.selectors import Counts, read_counts
from accounts.models import User
from core.cache.values import CachedValues
from core.db import sql
from core.images import public_images
from core.pauses import pause_point

NO_COUNTS = Counts()


class Account(msgspec.Struct, frozen=True, omit_defaults=True):
    """A `User` with its counts, as reads have it. Writes use the model."""

    id: int
    username: str
    display_name: str
    bio: str
    profile_fields: list[list[str]]
    avatar: str
    header: str
    created_at: datetime
    locked: bool
    hides_lists: bool
    discoverable: bool
    searchable: bool
    hears_only_followed: bool
    default_visibility: str
    suspended: bool
    is_topic: bool = False
    owner_id: int | None = None
    is_for_members: bool = False
    key_id: int | None = None
    external_id: str | None = None
    counts: Counts = NO_COUNTS

    @property
    def name(self) -> str:
        return self.display_name or self.username

    @property
    def full_name(self) -> str:
        """For a sentence that must leave no doubt who is meant."""
        return (
            f"{self.display_name} (@{self.username})" if self.display_name else f"@{self.username}"
        )

    @property
    def avatar_address(self) -> str:
        return public_images.address(self.avatar)

    @property
    def header_address(self) -> str:
        return public_images.address(self.header)


# In the order of `Account`'s fields. Not by the ORM: see `sql.prepared`.
_LOAD = """
    SELECT id, username, display_name, bio, profile_fields, avatar, header, date_joined, locked,
        hides_lists, discoverable, searchable, hears_only_followed, default_visibility,
        state = 'suspended', is_topic, owner_id, is_for_members, key_id, external_id
    FROM account LEFT JOIN LATERAL (
        SELECT key_id, external_id FROM service_account WHERE account_id = account.id LIMIT 1
    ) AS known ON true
    WHERE id = ANY((SELECT %s::bigint[])::bigint[]) AND state IN ('present', 'suspended')
"""


def _load_accounts(ids: Sequence[int]) -> dict[int, Account]:
    # Before the counts: an import commits the two together, and invalidates no account it made.
    rows = sql.prepared(_LOAD, [sql.id_array(ids)])
    pause_point("accounts read, and not their counts")
    counts = read_counts(ids)
    whole: list[Any] = [(*row, counts.get(row[0]) or NO_COUNTS) for row in rows]
    return {row[0]: Account(*row) for row in whole}


def _load_ids(names: Sequence[str]) -> dict[str, int]:
    users = User.objects.annotate(upper=Upper("username"))
    rows = users.filter(upper__in=[name.upper() for name in names]).values_list("username", "id")
    return {name.lower(): id for name, id in rows}


# Suspended accounts are here too. Read through `profiles.selectors`, which leave them out.
ACCOUNTS = CachedValues("account", id_type=int, shape=Account, load=_load_accounts)
# By the name in lower case.
IDS_BY_NAME = CachedValues("name", id_type=str, shape=int, load=_load_ids)
