"""What the words of an edge list's header say about its columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ID = "(node|user|account)?(id|name)?"
# Each column's own words, and then those that count only where none of its own stands.
_FOLLOWER = (f"(source|src|from|followers?|followedby|who|u|sender){_ID}", f"start{_ID}")
_FOLLOWEE = (
    "(target|tgt|dst|dest|destination|to|followee|followed|following|follows|friend|whom|v"
    f"|receiver){_ID}",
    f"end{_ID}",
)
# The follower beside a followee's column, and the followee beside a follower's.
_EITHER = "(user|account)(id|name)?|name"
# Says who follows whom, but not which way round.
_RELATION = ".*(follow|fan|subscri|lead).*|.*by"
_FIRST, _SECOND = (f"(node|user|id|account)[{mark}]{_ID}" for mark in ("1a", "2b"))
_TIME = (
    "(created|followed)(at|on)?(utc)?",
    "(?!candidate|update$).*(date|time|timestamp)(utc)?|ts|since|when",
)
_WEIGHT = "w|weight|value|count|rating|"


class Columns(NamedTuple):
    """Counted from 0."""

    follower: int = 0
    followee: int = 1
    time: int | None = None

    def accounts(self, cells: Sequence[str]) -> list[str]:
        """A row's follower and followee, blank where it is too short."""
        return [cells[n] if n < len(cells) else "" for n in (self.follower, self.followee)]


class Header:
    def __init__(self, cells: Sequence[str]) -> None:
        self._words = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
        followers, followees = self._find(*_FOLLOWER), self._find(*_FOLLOWEE)
        either = self._find(_EITHER)
        self._followers, self._followees = followers or either, followees or either
        self._names_a_role = bool(followers or followees)
        self.is_known = self._names_a_role and bool(self._followers and self._followees)
        """Whether it names follower and followee. `user1` and `user2` may well be accounts."""

    def columns(self) -> Columns | None:
        """The columns to read, or `None` where the words leave a choice."""
        times = self._find(*_TIME)
        if [self._words[column][-4:] for column in times] == ["date", "time"]:
            times = times[:1] if times[1] == times[0] + 1 else times
        named = self._followers, self._followees
        followers, followees = named if self.is_known else self._by_order(times)
        if len(followers) != 1 or len(followees) != 1 or len(times) > 1:
            return None
        return Columns(*followers, *followees, *times)

    def _by_order(self, times: list[int]) -> tuple[list[int], list[int]]:
        """A row `a b` means that a follows b, unless a word hints at something else."""
        first, second = self._find(_FIRST), self._find(_SECOND)
        if first and second:
            return (first, second) if first < second else ([], [])
        extras = set(range(2, len(self._words))) - {*times, *self._find(_WEIGHT)}
        is_turned = self._names_a_role and (1 in self._followers or 0 in self._followees)
        doubts = {*times, *self._find(_RELATION)} - {*self._followers, *self._followees}
        return ([], []) if extras or is_turned or {0, 1} & doubts else ([0], [1])

    def _find(self, *patterns: str) -> list[int]:
        """The columns that match the first pattern that any matches."""
        for pattern in patterns:
            if found := [n for n, word in enumerate(self._words) if re.fullmatch(pattern, word)]:
                return found
        return []
