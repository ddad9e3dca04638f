"""Lists made from the index's sets. Redis answers when it can, and SQL otherwise.

Every list maps follow ids, by which it is paged, to account ids. The work for any of them is
bounded by a following list, or by the followers of an account that is not hot.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from core.cache import sets
from core.db.paging import MAX_ID, Window
from follows.index.sets import FollowSet

# How many members one command looks up in another set, so that none holds the server for long.
PROBE_SIZE = 500
# The first look is at this many pages' worth, which is enough for two lists that are alike.
FIRST_STRETCH = 5


class Listing(Protocol):
    def within(self, window: Window) -> dict[int, int]: ...

    @property
    def size(self) -> int: ...


@dataclass(frozen=True)
class WholeSet:
    """A set as it is."""

    of: FollowSet
    size: int

    def within(self, window: Window) -> dict[int, int]:
        cached = sets.by_score(self.of, window) if self.of.in_redis else None
        return self.of.window(window) if cached is None else cached


@dataclass(frozen=True)
class InMemory:
    """A list that is already in memory."""

    members: dict[int, int]

    def within(self, window: Window) -> dict[int, int]:
        return {id: self.members[id] for id in window.of_ids(self.members)}

    @property
    def size(self) -> int:
        return len(self.members)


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
        return InMemory(self.one.within(window) | self.other.within(window)).within(window)

    @property
    def size(self) -> int:
        return self.one.size + self.other.size


@dataclass(frozen=True)
class SetFilter:
    """The members of one set, in its order, that are in another, or that are not."""

    of: FollowSet
    by: FollowSet
    inside: bool = True

    def within(self, window: Window) -> dict[int, int]:
        if not self._in_redis:
            return self._by_sql.within(window)
        found: dict[int, int] = {}
        stretch = replace(window, size=min(FIRST_STRETCH * window.size, PROBE_SIZE))
        while len(found) < window.size:
            if (reply := sets.filtered(self.of, self.by, stretch, inside=self.inside)) is None:
                return self._by_sql.within(window)
            kept, last = reply
            found |= kept
            if last is None:
                break
            stretch = replace(stretch.after(last), size=PROBE_SIZE)
        return InMemory(found).within(window)

    @property
    def size(self) -> int:
        if not self._in_redis or (common := sets.common_size(self.of, self.by)) is None:
            return self._by_sql.size
        if self.inside:
            return common - 1  # Both sets hold `VERSION_MEMBER`.
        return self._by_sql.size if (whole := sets.size(self.of)) is None else whole - common

    @property
    def _in_redis(self) -> bool:
        return self.of.in_redis and self.by.in_redis

    @cached_property
    def _by_sql(self) -> InMemory:
        """The whole list from SQL, in two steps: `follow` is not joined to itself."""
        if not self.of.in_redis:
            assert self.inside, "the rest of a hot account's followers has no bound"
            return InMemory(self.of.probe(self.by.everyone().values()))
        members = self.of.everyone()
        common = set(self.by.probe(members.values()).values())
        return InMemory(
            {id: each for id, each in members.items() if (each in common) == self.inside}
        )


def members_of(listing: Listing) -> Iterator[tuple[int, int]]:
    window = Window(PROBE_SIZE)
    while True:
        found = listing.within(window)
        yield from found.items()
        if len(found) < window.size:
            return
        window = window.after(min(found))
