"""`feed:{id}`: the newest post ids of a recent reader's home feed, in a capped list, highest first.

The last is the floor: every pushed post from there up is in the list. An inbox that holds a whole
feed ends in 0. So trimming the list is all it takes to raise the floor. It is built unfiltered, so
that a mute which ends needs no repair.

A sorted set of this size either takes ten times the memory, or is searched whole at every push.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from django.conf import settings

from feeds.timelines.history import post_ids_by
from follows.index.sets import Following
from socialgraph.core.cache import client, sets
from socialgraph.core.cache.calls import Script
from socialgraph.core.paging import Window

# An inbox is built with this many, which keeps a cold read quick, and grows by what is pushed.
FIRST_SIZE = 100

_ABOVE = """
    local function above(key, id)
        local low, high = 0, redis.call('LLEN', key)
        while low < high do
            local middle = math.floor((low + high) / 2)
            local held = tonumber(redis.call('LINDEX', key, middle))
            if held > id then low = middle + 1 else high = middle end
        end
        return low
    end
"""
_READ = sets.Query(
    _ABOVE
    + """
    local key, size = KEYS[1], tonumber(ARGV[4])
    redis.call('EXPIRE', key, ARGV[5])
    local first, last = above(key, ARGV[2] - 1), above(key, tonumber(ARGV[1])) - 1
    if ARGV[3] == '1' then first = math.max(first, last - size + 1) end
    last = math.min(last, first + size - 1)
    local ids = first <= last and redis.call('LRANGE', key, first, last) or {}
    return {ids, redis.call('LINDEX', key, -1)}
    """,
    of="list",
)
_WHOLE = sets.Query("return redis.call('LRANGE', KEYS[1], 0, -1)", of="list")

# A missing inbox stays missing, or it would look complete. A lease is cancelled, since its reader
# may have missed this post. A late post goes to its place, unless that is below the floor.
_PUSH = Script(
    _ABOVE
    + """
    local text, id, size, last = ARGV[1], tonumber(ARGV[1]), tonumber(ARGV[2]), ARGV[3]
    for _, key in ipairs(KEYS) do
        local newest, length = redis.pcall('LINDEX', key, '0'), 0
        if type(newest) == 'table' then
            redis.call('UNLINK', key)
        elseif newest and tonumber(newest) < id then
            length = redis.call('LPUSH', key, text)
        elseif newest then
            local next = redis.call('LINDEX', key, above(key, id))
            if next and next ~= text then
                length = redis.call('LINSERT', key, 'BEFORE', next, text)
            end
        end
        if length > size then redis.call('LTRIM', key, '0', last) end
    end
    """,
    per_key=0,
)


class Stretch(NamedTuple):
    post_ids: list[int]
    floor: int

    @classmethod
    def of(cls, reply: Any) -> Self:
        return cls(list(map(int, reply[0])), int(reply[1]))


@dataclass(frozen=True)
class Inbox:
    reader_id: int

    TYPE: ClassVar[sets.Type] = "list"
    # Each read starts it again, so only recent readers have an inbox.
    TTL_SECONDS: ClassVar[int] = 7 * 24 * 60 * 60

    @property
    def key(self) -> str:
        return _key(self.reader_id)

    def load(self) -> list[int]:
        size = min(FIRST_SIZE, settings.SOCIALGRAPH_INBOX_SIZE)
        return [*self.newest_ids(size), 0][:size]

    def newest_ids(self, size: int) -> list[int]:
        """From SQL."""
        author_ids = [self.reader_id, *Following(self.reader_id).everyone().values()]
        return post_ids_by(author_ids, Window(size))

    def read(self, window: Window) -> Stretch | None:
        """What it holds of the window, after building it if need be. `None` means: ask SQL."""
        [reply] = sets.query_all(self.reading(window))
        return Stretch.of(reply) if reply else None

    def held(self) -> list[int]:
        """All that it holds now, without building it. Raises `Unavailable`."""
        return list(map(int, client.run(_WHOLE([self.key]))[0] or []))

    def reading(self, window: Window) -> sets.Asked:
        return sets.Asked(_READ, [self], [*window.as_arguments(), self.TTL_SECONDS])


def push(post_id: int, reader_ids: Sequence[int]) -> None:
    """Add a post to those of these inboxes that exist. Raises `Unavailable`."""
    size = settings.SOCIALGRAPH_INBOX_SIZE
    client.run(_PUSH(list(map(_key, reader_ids)), post_id, size, size - 1))


def _key(reader_id: int) -> str:
    return f"feed:{{{reader_id}}}"
