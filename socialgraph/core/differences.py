"""What the apps' checks report to `reconcile`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from socialgraph.core import outbox
from socialgraph.core.cache.values import CachedValues

Id = TypeVar("Id")


@dataclass(frozen=True)
class Difference:
    """Something derived that disagrees with the rows."""

    account_id: int
    """An account whose exclusive lock stops every write to the subject."""
    subject: str
    """The cache key or the counter."""
    detail: str
    repair: Callable[[], object]
    """Called inside `outbox.atomic`, with that lock held."""


def wrong_key(account_id: int, key: str, detail: str) -> Difference:
    return Difference(account_id, key, detail, repair=lambda: outbox.invalidate([key]))


def wrong_values(
    values: CachedValues[Id, Any], ids: Sequence[Id], *, account_id: Callable[[Id], int]
) -> Iterator[Difference]:
    for id in values.find_wrong(ids):
        yield wrong_key(account_id(id), values.key(id), "the cached value differs from SQL")
