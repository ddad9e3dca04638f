"""`feed:{id}`: the newest post ids of a recent reader's home feed, in a capped sorted set.

The lowest member is the floor: every pushed post from there up is in the set. An inbox that holds
a whole feed ends in the member 0. So trimming the set is all it takes to raise the floor. It is
built unfiltered, so that a mute which ends needs no repair.

Scores are negated ids, since a small sorted set is a list that is quickest to add to at its head.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from django.conf import settings

from feeds.timelines.history import post_ids_by
from follows.index.sets import Following
from socialgraph.core.cache import client, sets
from socialgraph.core.cache.client import Script
from socialgraph.core.paging import Window

# An inbox is built with this many, which keeps a cold read quick, and grows by what is pushed.
FIRST_SIZE = 100

_READ = sets.Query("""
    local key, first, last, size = KEYS[1], '(-' .. ARGV[2], '(-' .. ARGV[1], ARGV[4]
    redis.call('EXPIRE', key, ARGV[5])
    local ids = ARGV[3] == '1'
        and redis.call('ZREVRANGEBYSCORE', key, last, first, 'LIMIT', 0, size)
        or redis.call('ZRANGEBYSCORE', key, first, last, 'LIMIT', 0, size)
    return {ids, redis.call('ZRANGE', key, -1, -1)[1]}
""")

# A missing inbox stays missing, or it would look complete. A lease is cancelled, since its reader
# may have missed this post. A post from below the floor is taken out again, or it would lower it.
_PUSH = Script("""
    local id, score, size = ARGV[1], '-' .. ARGV[1], tonumber(ARGV[2])
    for _, key in ipairs(KEYS) do
        local held = redis.pcall('ZCARD', key)
        if type(held) ~= 'number' then
            redis.call('UNLINK', key)
        elseif held > 0 and redis.call('ZADD', key, score, id) == 1 then
            if held >= size then
                redis.call('ZPOPMAX', key, held + 1 - size)
            elseif redis.call('ZRANGE', key, -1, -1)[1] == id then
                redis.call('ZPOPMAX', key)
            end
        end
    end
""")


class Stretch(NamedTuple):
    post_ids: list[int]
    floor: int

    @classmethod
    def of(cls, reply: Any) -> Self:
        return cls(list(map(int, reply[0])), int(reply[1]))


@dataclass(frozen=True)
class Inbox:
    reader_id: int

    # Each read starts it again, so only recent readers have an inbox.
    TTL_SECONDS: ClassVar[int] = 7 * 24 * 60 * 60

    @property
    def key(self) -> str:
        return _key(self.reader_id)

    def load(self) -> dict[str, int]:
        size = min(FIRST_SIZE, settings.SOCIALGRAPH_INBOX_SIZE)
        return {str(id): -id for id in [*self.newest_ids(size), 0][:size]}

    def newest_ids(self, size: int) -> list[int]:
        """From SQL."""
        author_ids = [self.reader_id, *Following(self.reader_id).everyone().values()]
        return post_ids_by(author_ids, Window(size))

    def read(self, window: Window) -> Stretch | None:
        """What it holds of the window, after building it if need be. `None` means: ask SQL."""
        [reply] = sets.query_all(self.reading(window))
        return Stretch.of(reply) if reply else None

    def reading(self, window: Window) -> sets.Asked:
        return sets.Asked(_READ, [self], [*window.as_arguments(), self.TTL_SECONDS])


def push(post_id: int, reader_ids: Sequence[int]) -> None:
    """Add a post to those of these inboxes that exist. Raises `Unavailable`."""
    client.run(_PUSH(list(map(_key, reader_ids)), post_id, settings.SOCIALGRAPH_INBOX_SIZE))


def _key(reader_id: int) -> str:
    return f"feed:{{{reader_id}}}"
