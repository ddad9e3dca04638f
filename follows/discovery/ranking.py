"""Ranks friends of friends. It fetches nothing, so `bin/bench ranking` runs it as it is."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from math import sqrt

# A connector is an account that the reader follows. Only the latest so many are considered.
MAX_CONNECTORS = 200
# How many of the connectors' follows are read, unless the first connector alone has more.
MAX_STEPS = 3_000

Weight = Callable[[int, int], float]
"""Of a connector, from how many it follows and how many of those are in the reader's circle."""


def closeness(follows: int, shared: int) -> float:
    """A choosy connector counts for more, as does one whose list resembles the reader's own."""
    return (1 + shared) / sqrt(follows)


def choose_connectors(follow_counts: Mapping[int, int]) -> list[int]:
    """Those who follow fewest come first: each of their follows says the most."""
    chosen: list[int] = []
    steps = 0
    for follows, id in sorted((n, id) for id, n in follow_counts.items() if n):
        if (steps := steps + follows) > MAX_STEPS and chosen:
            break
        chosen.append(id)
    return chosen


def rank(circle: Set[int], lists: Mapping[int, Set[int]], weight: Weight = closeness) -> list[int]:
    """Everyone in the connectors' `lists`, best first, less the reader and their follows."""
    scores: defaultdict[int, float] = defaultdict(float)
    for _, followee_ids in sorted(lists.items()):  # One order of adding, whoever gave the lists.
        new = followee_ids - circle
        share = weight(len(followee_ids), len(followee_ids) - len(new))
        for id in new:
            scores[id] += share
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)
