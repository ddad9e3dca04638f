"""What a statement must do differently on Citus. Outside `core`, no code asks whether it is in use.

Some tables are spread by the account that owns each row: see the command `distribute`. A statement
may not correlate them with another table, and a frequent one should name its owners (`sql`). Shards
share no snapshot, so there even one statement may see half of a commit that is under way.
"""

import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeVar

from django.db import connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver

T = TypeVar("T")

_OWNED = re.compile(r"OWNED\((\w+)\)")

_is_citus: bool | None = None


@receiver(connection_created)
def detect(*, connection: Any, **kwargs: object) -> None:
    global _is_citus
    found = connection.connection.execute("SELECT FROM pg_extension WHERE extname = 'citus'")
    _is_citus = bool(found.rowcount)


def in_use() -> bool:
    if _is_citus is None:
        connection.ensure_connection()
    return bool(_is_citus)


def routed(statement: str, owner_ids: Iterable[int] | None) -> str:
    """Replace each `OWNED(column)` with a condition that tells Citus which shards to ask."""
    if "OWNED" not in statement:
        return statement
    if owner_ids is None or not in_use():
        return _OWNED.sub("true", statement)
    listed = ",".join(f"{id:d}" for id in set(owner_ids)) or "NULL"
    return _OWNED.sub(rf"\1 IN ({listed})", statement)


def per_shard(rows: Iterable[T], owner_id: Callable[[T], int]) -> list[list[T]]:
    """The rows that one statement may write: all of them, or on Citus one account's, in id order.

    A write to several shards could lock no row in order, and would lock each whole shard instead.
    """
    if in_use():
        return [list(own) for _, own in groupby(sorted(rows, key=owner_id), owner_id)]
    return [everything] if (everything := list(rows)) else []
