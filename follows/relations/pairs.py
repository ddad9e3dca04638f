"""The pair key: the whole relationship of two accounts, both ways, in one cached value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from socialgraph.core import sql
from socialgraph.core.cache.values import CachedValues


class Pair(NamedTuple):
    low: int
    high: int

    @classmethod
    def of(cls, one_id: int, other_id: int) -> Self:
        return cls(min(one_id, other_id), max(one_id, other_id))


@dataclass(frozen=True, slots=True)
class Stance:
    """What one account has chosen about the other."""

    follows: bool = False


KEY_PATTERN = "follow_status:*"

# The ORM would need an OR for each pair, which plans far more slowly than this join.
_FOLLOWS = """
    SELECT follower_id, followee_id
    FROM follow JOIN unnest(%s::bigint[], %s::bigint[]) AS asked (follower_id, followee_id)
    USING (follower_id, followee_id)
"""


def _key(pair: Pair) -> str:
    return f"follow_status:{{{pair.low}}}:{pair.high}"


def pair_in_key(key: str) -> Pair:
    _, low, high = key.split(":")
    return Pair(int(low.strip("{}")), int(high))


def _load(pairs: Sequence[Pair]) -> dict[Pair, tuple[Stance, Stance]]:
    lows, highs = [pair.low for pair in pairs], [pair.high for pair in pairs]
    follows = set(sql.rows(_FOLLOWS, [lows + highs, highs + lows]))
    return {pair: (Stance(pair in follows), Stance(pair[::-1] in follows)) for pair in pairs}


# The lower id's stance, then the higher's. Ask only about accounts that exist: an import does not
# invalidate the pairs of the accounts that it makes.
PAIRS = CachedValues(key=_key, load=_load, shape=tuple[Stance, Stance])
