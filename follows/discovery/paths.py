"""The shortest chain of follows, by a search from both ends.

The graph database's own `shortestPath` can neither avoid accounts nor be held to a budget.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import pairwise

from accounts.profiles.cache import Account
from accounts.states import no_such_account
from follows.discovery import graph
from follows.index.selectors import hidden_among, may_see_lists
from follows.index.sets import follows_among
from follows.relations.selectors import Relationship, relationships_by_id

MAX_LENGTH = 6
# How many follows a search reads in all, and for one level of one side.
BUDGET, LEVEL_BUDGET = 60_000, 25_000
# A level is read in growing parts, since two large sides soon meet.
FIRST_PART = 25


class Outcome(StrEnum):
    FOUND = "found"
    NONE = "none"
    GAVE_UP = "gave_up"


@dataclass(frozen=True, slots=True)
class Path:
    outcome: Outcome
    accounts: Sequence[Account] = ()
    """From the viewer to the target."""

    @property
    def length(self) -> int:
        return len(self.accounts) - 1


def path_between(viewer_id: int, target_id: int) -> Path:
    """The shortest path through accounts that show the viewer their lists, across no block.

    Raises `NotFound`.
    """
    both = relationships_by_id(viewer_id, [viewer_id, target_id], with_suspended=True)
    if not both.keys() >= {viewer_id, target_id}:
        raise no_such_account()
    other = both[target_id]
    viewer, target = both[viewer_id].account, other.account
    if target.suspended or other.is_blocked:
        return Path(Outcome.NONE)
    if target.id == viewer.id or other.mine.follows:
        return Path(Outcome.FOUND, [viewer] if target.id == viewer.id else [viewer, target])
    search = partial(_checked_search, viewer, target)
    return graph.ask(viewer.id, search) or search(graph.SQL) or Path(Outcome.GAVE_UP)


def _checked_search(viewer: Account, target: Account, source: graph.Graph) -> Path | None:
    """`None` if what was found no longer holds."""
    ids = _Search(source, viewer.id, target).run()
    if isinstance(ids, Outcome):
        return Path(ids)
    steps = list(pairwise(ids))
    between = list(relationships_by_id(viewer.id, ids[1:-1]).values())
    passable = [each.account for each in between if _is_passable(viewer.id, each)]
    if len(passable) == len(ids) - 2 and len(follows_among(steps)) == len(steps):
        return Path(Outcome.FOUND, [viewer, *passable, target])
    return None


def _is_passable(viewer_id: int, other: Relationship) -> bool:
    return may_see_lists(viewer_id, other) and not (other.is_blocked or other.account.is_topic)


@dataclass
class _Side:
    end_id: int
    backwards: bool
    is_too_wide: bool = False
    towards_end: dict[int, int] = field(default_factory=dict)
    """Each account reached, with the one that it was reached from."""

    def __post_init__(self) -> None:
        self.towards_end[self.end_id] = self.end_id
        self.frontier: Collection[int] = [self.end_id]

    def way_from(self, id: int) -> Iterator[int]:
        while id != self.end_id:
            yield (id := self.towards_end[id])


class _Search:
    def __init__(self, source: graph.Graph, viewer_id: int, target: Account) -> None:
        self.source, self.budget = source, BUDGET
        self.out = _Side(viewer_id, backwards=False)
        self.back = _Side(target.id, backwards=True, is_too_wide=target.counts.is_hot)

    def run(self) -> list[int] | Outcome:
        length = 0
        while length < MAX_LENGTH and self.out.frontier and self.back.frontier:
            if not (sides := [side for side in (self.out, self.back) if not side.is_too_wide]):
                return Outcome.GAVE_UP
            side = min(sides, key=lambda each: len(each.frontier))
            if (met := self._advance(side)) is not None:
                return [*[*self.out.way_from(met)][::-1], met, *self.back.way_from(met)]
            length += not side.is_too_wide
        return Outcome.NONE

    def _advance(self, side: _Side) -> int | None:
        """Take a side one level on, and return an account at which it meets the other.

        A level that is over the budget is dropped whole: a part of one could lead the long way.
        """
        other = self.out if side.backwards else self.back
        level: dict[int, int] = {}
        allowed = min(self.budget, LEVEL_BUDGET)
        for part in _parts(sorted(side.frontier)):
            steps = self.source.step(self._passable(part), limit=allowed, backwards=side.backwards)
            taken = sum(map(len, steps.values()))
            self.budget, allowed = self.budget - taken, allowed - taken
            reached = {to: start for start, ids in steps.items() for to in ids}
            level |= {to: reached[to] for to in reached.keys() - side.towards_end.keys()}
            if met := self._passable(reached.keys() & other.towards_end.keys()):
                side.towards_end |= level
                return min(met)
            if not allowed:
                side.is_too_wide = True
                return None
        side.towards_end |= level
        side.frontier = level
        return None

    def _passable(self, ids: Collection[int]) -> set[int]:
        between = set(ids) - {self.out.end_id, self.back.end_id}
        return set(ids) - hidden_among(self.out.end_id, between)


def _parts(ids: list[int]) -> Iterator[list[int]]:
    size = FIRST_PART
    while ids:
        yield ids[:size]
        ids, size = ids[size:], 4 * size
