"""What the apps' checks report to `reconcile`."""

from collections.abc import Callable
from dataclasses import dataclass

from core import outbox


@dataclass(frozen=True)
class Difference:
    """Something derived that disagrees with the rows."""

    account_id: int
    """Whose lock a second look takes, in the checks that need one."""
    subject: str
    """The cache key or the counter."""
    detail: str
    repair: Callable[[], object]
    """Called inside `outbox.atomic`."""


def wrong_key(account_id: int, key: str, detail: str) -> Difference:
    return Difference(account_id, key, detail, repair=lambda: outbox.invalidate([key]))
