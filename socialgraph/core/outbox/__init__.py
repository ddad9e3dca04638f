"""What a write owes to Redis and to the workers, stored in its own transaction.

`writes` gathers it, `effects` replays what is owed to the cache, and `jobs` runs the rest.
"""

from socialgraph.core.outbox.jobs import Handler, Later, Postponed
from socialgraph.core.outbox.writes import (
    SITE,
    atomic,
    enqueue,
    invalidate,
    invalidate_streamed,
    may_have_twin,
    update,
)

__all__ = [
    "SITE",
    "Handler",
    "Later",
    "Postponed",
    "atomic",
    "enqueue",
    "invalidate",
    "invalidate_streamed",
    "may_have_twin",
    "update",
]
