"""Post ids: milliseconds since 2000, times 4,096, plus a count.

They sort by time, have 16 digits and so sort as text too, and stay exact as doubles until 2069.
"""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from django.utils import timezone

from core.db import locks, sql

EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
IDS_PER_MILLISECOND = 4_096
# The sequence holds the highest id so far, so ids rise whatever the clocks do.
_TAKE = f"""
    SELECT free, setval('post_id_seq', greatest(free + %s - 1, %s))
    FROM (SELECT nextval('post_id_seq') FROM {locks.turn_call("new posts")} OFFSET 0) AS next (free)
"""


def take(times: Sequence[datetime]) -> list[int]:
    """Rising ids for posts of these times, each above every id so far.

    No other post gets an id until this transaction ends. So posts commit in id order, and a poll
    from the highest id seen misses none. Call it late, but before `user_stat` is locked.
    """
    now = timezone.now()
    by_time = (_first_id_at(min(time, now)) for time in times)
    wanted = list(accumulate(by_time, lambda last, id: max(last + 1, id)))
    [(free, _last)] = sql.prepared(_TAKE, [len(wanted), wanted[-1]])
    return [max(free + number, id) for number, id in enumerate(wanted)]


def _first_id_at(time: datetime) -> int:
    return (time - EPOCH) // timedelta(milliseconds=1) * IDS_PER_MILLISECOND
