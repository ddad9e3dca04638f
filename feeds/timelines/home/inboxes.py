"""`feed:{id}`: the newest post ids of a recent reader's home feed, in a capped list, lowest first.

The first is the floor: every pushed post from there up is in the list. An inbox that holds a whole
feed begins with 0. So trimming the list is all it takes to raise the floor. It is built unfiltered,
so that a mute which ends needs no repair.

A sorted set of this size either takes ten times the memory, or is searched whole at every push.
A list in the other order is moved whole at every push.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from django.conf import settings

from core.batches import batched
from core.cache import sets
from core.db.paging import Window
from core.redis import client
from core.redis.calls import Script
from feeds.timelines.history import post_ids_by
from follows.index.sets import Following

# An inbox is built with this many, which keeps a cold read quick, and grows by what is pushed.
FIRST_SIZE = 100
# One that overflows loses this share too, since a trim costs more than a push.
SPARE_SHARE = 0.02
PUSHED_AT_ONCE = 1_000

# How many of its ids are no higher than this one. The ends come first: most bounds lie there.
_UP_TO = """
    local function up_to(key, id)
        local function is_up_to(place) return tonumber(redis.call('LINDEX', key, place)) <= id end
        local low, high = 1, redis.call('LLEN', key)
        if is_up_to(-1) then return high end
        if not is_up_to(0) then return 0 end
        while low < high do
            local middle = math.floor((low + high) / 2)
            if is_up_to(middle) then low = middle + 1 else high = middle end
        end
        return low
    end
"""
_READ = sets.Query(
    _UP_TO
    + """
    local key, size = KEYS[1], tonumber(ARGV[4])
    redis.call('EXPIRE', key, ARGV[5])
    local first, last = up_to(key, tonumber(ARGV[1])), up_to(key, ARGV[2] - 1) - 1
    if ARGV[3] == '1' then last = math.min(last, first + size - 1) end
    first = math.max(first, last - size + 1)
    local ids = first <= last and redis.call('LRANGE', key, first, last) or {}
    return {ids, redis.call('LINDEX', key, 0)}
    """,
    of="list",
)
_WHOLE = sets.Query("return redis.call('LRANGE', KEYS[1], 0, -1)", of="list")

# Puts a late post in its place, unless it is there or lies below the floor, and gives the new
# length. Most are late by one or two, so it looks from the end: LINSERT would walk the whole list.
# One that is late by more than `unpack` can move drops the inbox.
_INSERT = """
    local function insert(key, text)
        local id = tonumber(text)
        for _, size in ipairs({3, 64, 4096}) do
            local last = redis.call('LRANGE', key, -size, -1)
            for at = #last, 1, -1 do
                if last[at] == text then return 0 end
                if tonumber(last[at]) < id then
                    redis.call('LTRIM', key, '0', at - #last - 1)
                    return redis.call('RPUSH', key, text, unpack(last, at + 1))
                end
            end
            if #last < size then return 0 end
        end
        return redis.call('UNLINK', key)
    end
"""
# A missing inbox stays missing, or it would look complete. A lease is cancelled, since its reader
# may have missed this post. Ids of one length are compared as text, which is quicker.
_PUSH = Script(
    _INSERT
    + """
    local text, size, kept = ARGV[1], tonumber(ARGV[2]), ARGV[3]
    local call, try, keys = redis.call, redis.pcall, KEYS
    for i = 1, #keys do
        local key = keys[i]
        local newest, length = try('LINDEX', key, '-1'), 0
        if newest and #newest == #text and newest < text then
            length = call('RPUSH', key, text)
        elseif newest and newest.err then
            call('UNLINK', key)
        elseif newest then
            length = insert(key, text)
        end
        if length > size then call('LTRIM', key, -kept, -1) end
    end
    """,
    per_key=0,
)


class InboxSlice(NamedTuple):
    post_ids: list[int]
    floor: int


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
        return [*self.newest_ids(size), 0][:size][::-1]

    def newest_ids(self, size: int) -> list[int]:
        """The ids that it should hold, newest first, from SQL."""
        author_ids = [self.reader_id, *Following(self.reader_id).everyone().values()]
        return post_ids_by(author_ids, Window(size))

    def read(self, window: Window) -> InboxSlice | None:
        """What it holds of the window, after building it if need be. `None` means: ask SQL."""
        reply = sets.query(_READ, [self], *window.as_arguments(), self.TTL_SECONDS)
        return reply and InboxSlice(list(map(int, reversed(reply[0]))), int(reply[1]))

    def held(self) -> list[int]:
        """All that it holds now, highest first, without building it. Raises `Unavailable`."""
        return list(map(int, reversed(client.run(_WHOLE([self.key]))[0] or [])))


def push(post_id: int, reader_ids: Sequence[int]) -> None:
    """Add a post to those of these inboxes that exist. Raises `Unavailable`."""
    size = settings.SOCIALGRAPH_INBOX_SIZE
    terms = (post_id, size, size - int(size * SPARE_SHARE))
    client.run(*[_PUSH(keys, *terms) for keys in batched(map(_key, reader_ids), PUSHED_AT_ONCE)])


def _key(reader_id: int) -> str:
    return f"feed:{{{reader_id}}}"
