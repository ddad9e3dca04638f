"""Delays the answer to a write that did not reach the cache, until no process trusts the cache.

Before that, a reader could still be shown what the write has changed.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from core.db.recovery import RECOVERY_SECONDS
from core.outbox.invalidations import TRUST_SECONDS

# By then each process has looked at the outbox, and has had Citus finish a write that is in doubt.
HOLD_SECONDS = max(TRUST_SECONDS, RECOVERY_SECONDS)


@dataclass
class Hold:
    until: float = 0
    """On the monotonic clock."""


_deferred: ContextVar[Hold | None] = ContextVar("the hold that a caller waits out", default=None)


@contextmanager
def deferred() -> Iterator[Hold]:
    """No write in the block sleeps. Whoever answers for them waits until the hold ends."""
    token = _deferred.set(hold := Hold())
    try:
        yield hold
    finally:
        _deferred.reset(token)


def hold_answer() -> None:
    if hold := _deferred.get():
        hold.until = time.monotonic() + HOLD_SECONDS
    else:
        time.sleep(HOLD_SECONDS)
