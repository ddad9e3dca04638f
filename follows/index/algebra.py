"""Lists made from the index's sets. Redis answers when it can, and SQL otherwise.

Every list maps its cursors, which are follow ids, to account ids. The work for any of them is
bounded by a following list, or by the followers of an account that is not hot.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from follows.index.sets import FollowSet
from socialgraph.core.cache import client, sets
from socialgraph.core.paging import MAX_ID, Window

# How many members one command looks up in another set, so that none holds the server for long.
PROBE_SIZE = 500
# The first look is at this many pages' worth, which is enough for two lists that are alike.
FIRST_STRETCH = 5

_RANGE = """
    local function range(key, above, below, ascending, size)
        local low, high = '(' .. above, '(' .. below
        if ascending == '1' then
            return redis.call('ZRANGEBYSCORE', key, low, high, 'WITHSCORES', 'LIMIT', 0, size)
        end
        return redis.call('ZREVRANGEBYSCORE', key, high, low, 'WITHSCORES', 'LIMIT', 0, size)
    end
"""
_MEMBERS = sets.Query(_RANGE + "return range(KEYS[1], unpack(ARGV))")
# Walks one stretch of the first set. Returns the entries that are in the second set, or those that
# are not, and the score at which the stretch ended, unless the first set ended with it.
_SIFT = sets.Query(
    _RANGE
    + """
    local entries, members, kept = range(KEYS[1], unpack(ARGV)), {}, {}
    for i = 1, #entries, 2 do members[#members + 1] = entries[i] end
    if #members == 0 then return {kept} end
    for i, score in ipairs(redis.call('ZMSCORE', KEYS[2], unpack(members))) do
        if (score ~= false) == (ARGV[5] == '1') then
            kept[#kept + 1] = entries[2 * i - 1]
            kept[#kept + 1] = entries[2 * i]
        end
    end
    return {kept, #members == tonumber(ARGV[4]) and entries[#entries] or nil}
    """
)
# The first set's size, and the intersection's. Less one each, for the version member.
_SIZES = sets.Query("""
    return {redis.call('ZCARD', KEYS[1]) - 1, redis.call('ZINTERCARD', 2, KEYS[1], KEYS[2]) - 1}
""")
_SIZE = sets.Query("return redis.call('ZCARD', KEYS[1]) - 1")


class Listing(Protocol):
    def within(self, window: Window) -> dict[int, int]: ...

    @property
    def size(self) -> int: ...


@dataclass(frozen=True)
class Whole:
    """A set as it is."""

    of: FollowSet
    size: int

    def within(self, window: Window) -> dict[int, int]:
        return members(self.of, window)


@dataclass(frozen=True)
class Held:
    """A list that is already in memory."""

    entries: dict[int, int]

    def within(self, window: Window) -> dict[int, int]:
        return {id: self.entries[id] for id in window.of_ids(self.entries)}

    @property
    def size(self) -> int:
        return len(self.entries)


@dataclass(frozen=True)
class Reversed:
    listing: Listing

    def within(self, window: Window) -> dict[int, int]:
        found = self.listing.within(window.mirrored())
        return {MAX_ID - id: account_id for id, account_id in found.items()}

    @property
    def size(self) -> int:
        return self.listing.size


@dataclass(frozen=True)
class Joined:
    """Two lists that have no account in common, as one."""

    one: Listing
    other: Listing

    def within(self, window: Window) -> dict[int, int]:
        return Held(self.one.within(window) | self.other.within(window)).within(window)

    @property
    def size(self) -> int:
        return self.one.size + self.other.size


@dataclass(frozen=True)
class Sifted:
    """The members of one set, in its order, that are in another, or that are not.

    One script reads both sets. In a cluster they lie apart, so there it takes a step for each.
    """

    of: FollowSet
    by: FollowSet
    inside: bool = True

    def within(self, window: Window) -> dict[int, int]:
        found: dict[int, int] = {}
        stretch = replace(window, size=min(FIRST_STRETCH * window.size, PROBE_SIZE))
        while len(found) < window.size:
            if (reply := self._sift(stretch)) is None:
                return self._by_sql.within(window)
            entries, *ended_at = reply
            found |= _candidates(entries)
            if not ended_at:
                break
            stretch = replace(stretch.after(int(float(ended_at[0]))), size=PROBE_SIZE)
        return Held(found).within(window)

    @property
    def size(self) -> int:
        if (reply := self._sizes()) is None:
            return self._by_sql.size
        whole, common = map(int, reply)
        return common if self.inside else whole - common

    def _sift(self, stretch: Window) -> Any | None:
        if not (client.may_be_cluster() and self.by.in_redis):
            return _ask(_SIFT, [self.of, self.by], *stretch.as_arguments(), int(self.inside))
        entries = _ask(_MEMBERS, [self.of], *stretch.as_arguments())
        if entries is None or (common := sets.among(self.by, entries[::2])) is None:
            return None
        scored = list(zip(entries[::2], entries[1::2], strict=True))
        kept = [part for entry in scored if (entry[0] in common) == self.inside for part in entry]
        return [kept, *(entries[-1:] if len(scored) == stretch.size else [])]

    def _sizes(self) -> Any | None:
        if not (client.may_be_cluster() and self.by.in_redis):
            return _ask(_SIZES, [self.of, self.by])
        whole = _ask(_SIZE, [self.of])
        if whole is None or (common := sets.common(self.of, self.by)) is None:
            return None
        return whole, len(common) - 1

    @cached_property
    def _by_sql(self) -> Held:
        """In two steps, since the two lists may be on different shards."""
        if not self.of.in_redis:
            assert self.inside, "the rest of a hot account's followers has no bound"
            return Held(self.of.probe(self.by.everyone().values()))
        entries = self.of.everyone()
        common = set(self.by.probe(entries.values()).values())
        return Held({id: each for id, each in entries.items() if (each in common) == self.inside})


def members(of: FollowSet, window: Window) -> dict[int, int]:
    entries = _ask(_MEMBERS, [of], *window.as_arguments())
    return of.window(window) if entries is None else _candidates(entries)


def entries_of(listing: Listing) -> Iterator[tuple[int, int]]:
    window = Window(PROBE_SIZE)
    while True:
        found = listing.within(window)
        yield from found.items()
        if len(found) < window.size:
            return
        window = window.after(min(found))


def _ask(script: sets.Query, of: Sequence[FollowSet], *arguments: int) -> Any | None:
    return sets.query(script, list(of), *arguments) if all(each.in_redis for each in of) else None


def _candidates(entries: Sequence[bytes]) -> dict[int, int]:
    scored = zip(entries[::2], entries[1::2], strict=True)
    return {int(float(score)): int(member) for member, score in scored}
