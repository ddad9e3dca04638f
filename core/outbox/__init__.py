"""What a write owes to Redis and to the workers, stored in its own transaction.

`writes` gathers it, `invalidations` applies what is owed to the cache, `news` tells the streams,
and `jobs` runs the rest.
"""

from core.outbox.jobs import AGAIN, Later, Postponed, handler
from core.outbox.writes import (
    SITE,
    atomic,
    enqueue,
    invalidate,
    invalidate_streamed,
    mark_repeat,
    once,
    spread,
    update,
)

__all__ = [
    "AGAIN",
    "SITE",
    "Later",
    "Postponed",
    "atomic",
    "enqueue",
    "handler",
    "invalidate",
    "invalidate_streamed",
    "mark_repeat",
    "once",
    "spread",
    "update",
]
