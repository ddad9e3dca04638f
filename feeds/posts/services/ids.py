"""Post ids: milliseconds since 2000, times 4,096, plus a count.

They sort by time, have 16 digits and so sort as text too, and stay exact as doubles until 2069.
"""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count

from django.utils import timezone

from core.db import locks, sql

EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
IDS_PER_MILLISECOND = 4_096
# An earlier time would give an id of 15 digits.
EARLIEST = datetime(2008, 1, 1, tzinfo=UTC)
# The sequence holds the highest id so far, so ids rise whatever the clocks do.
_TAKE = f"""
    SELECT free, setval('post_id_seq', greatest(free + %s - 1, %s))
    FROM (SELECT nextval('post_id_seq') FROM {locks.turn_call("new posts")} OFFSET 0) AS next (free)
"""
_TAKEN = """
    SELECT id FROM unnest(%(ids)s::bigint[]) AS wanted (id)
    WHERE EXISTS (SELECT FROM post WHERE post.id = wanted.id OFFSET 0)
    OR EXISTS (SELECT FROM post WHERE parent_id = wanted.id OFFSET 0)
    OR EXISTS (SELECT FROM deleted_reply WHERE deleted_reply.id = wanted.id OFFSET 0)
    OR EXISTS (SELECT FROM image WHERE post_id = wanted.id OFFSET 0)
"""
_KEEP_HIGHEST = "SELECT setval('post_id_seq', greatest(nextval('post_id_seq'), %s))"


def take(times: Sequence[datetime]) -> tuple[int, list[int]]:
    """The highest id so far, and rising ids above it for posts of these times.

    No other post gets an id until this transaction ends. So posts commit in id order, and a poll
    from the highest id seen misses none. Call it late, but before `user_stat` is locked.
    """
    now = timezone.now()
    by_time = (first_id_at(min(time, now)) for time in times)
    wanted = list(accumulate(by_time, lambda last, id: max(last + 1, id)))
    [(free, _last)] = sql.prepared(_TAKE, [len(wanted), wanted[-1]])
    return free - 1, [max(free + number, id) for number, id in enumerate(wanted)]


def take_past(times: Sequence[datetime], *, above: int = 0) -> list[int]:
    """Rising ids in the places of these rising times, above `above`, that no post has or had.

    Call it as `take`. They start at random within a millisecond, so that nobody can aim at the
    address of a deleted post.
    """
    locks.take_turn("new posts")
    now, start = timezone.now(), secrets.randbelow(IDS_PER_MILLISECOND // 2)
    wanted = [start + first_id_at(min(max(time, EARLIEST), now)) for time in times]
    taken: set[int] = set()
    while True:
        ids, last = [], above
        for id in wanted:
            last = next(each for each in count(max(id, last + 1)) if each not in taken)
            ids.append(last)
        if not (found := sql.rows(_TAKEN, {"ids": ids})):
            sql.execute(_KEEP_HIGHEST, [last])
            return ids
        taken.update(id for (id,) in found)


def first_id_at(time: datetime) -> int:
    return (time - EPOCH) // timedelta(milliseconds=1) * IDS_PER_MILLISECOND
