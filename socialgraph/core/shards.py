"""What a statement must do differently on Citus. On plain PostgreSQL, none of this has an effect.

`follow`, `user_stat`, `follower_bucket` and `outbox` are spread by account. A statement may not
correlate them with another table, and a frequent one should write one account's rows only. Shards
share no snapshot, so there even one statement may see half of a commit that is under way.
"""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeVar

from django.db import connection
from django.db.backends.signals import connection_created
from django.dispatch import receiver

T = TypeVar("T")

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


def only(column: str, account_ids: Iterable[int]) -> str:
    """A condition that tells Citus which shards to ask. The statement must be right without it."""
    if not in_use():
        return "true"
    return f"{column} IN ({','.join(f'{id:d}' for id in set(account_ids)) or 'NULL'})"


def apart(rows: Iterable[T], owner_id: Callable[[T], int]) -> list[list[T]]:
    """The rows that one statement may write: all of them, or on Citus one account's, in id order.

    A write to several shards could lock no row in order, and would lock each whole shard instead.
    """
    if in_use():
        return [list(own) for _, own in groupby(sorted(rows, key=owner_id), owner_id)]
    return [everything] if (everything := list(rows)) else []
