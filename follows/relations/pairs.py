"""The pair key: the whole relationship of two accounts, both ways, in one cached value."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.utils import timezone

from core.cache.values import CachedValues, Fetched
from core.db import sql

Pair = tuple[int, int]
"""Two accounts' ids, the lower first."""


def pair_of(one_id: int, other_id: int) -> Pair:
    return (one_id, other_id) if one_id < other_id else (other_id, one_id)


class OneWayRelationship(msgspec.Struct, frozen=True, omit_defaults=True):
    """What one account has chosen about the other. Most are empty, and are cached as `{}`."""

    follows: bool = False
    requests: bool = False
    dormant: bool = False
    shows_reposts: bool = True
    notifies: bool = False
    daily_cap: int = 0
    blocks: bool = False
    has_mute: bool = False
    mute_hides_notifications: bool = False
    mute_expires_at: datetime | None = None
    note: str = ""

    @property
    def has_follow_row(self) -> bool:
        """Whether it is in any of the three tables of follows."""
        return self.follows or self.requests or self.dormant

    @property
    def mutes(self) -> bool:
        """Whether a mute is in force now. So a timed one ends with no write."""
        return self.has_mute and not (
            self.mute_expires_at and self.mute_expires_at <= timezone.now()
        )

    @property
    def mutes_notifications(self) -> bool:
        return self.mutes and self.mute_hides_notifications


BothWays = tuple[OneWayRelationship, OneWayRelationship]

_FOLLOW = """
    jsonb_build_object(
        '{stage}', true,
        'shows_reposts', shows_reposts, 'notifies', notifies, 'daily_cap', daily_cap
    ) FROM {table} WHERE follower_id = one AND followee_id = other
"""
_ASKED = "unnest((SELECT %(ones)s::bigint[]), (SELECT %(others)s::bigint[])) AS asked (one, other)"
# One statement, so that a follow on its way between two tables is seen in exactly one. The ORM
# would need an OR for each pair, which plans far more slowly.
# `follow` stands apart, since it may not be joined to other tables.
_LOAD = f"""
    WITH follows AS MATERIALIZED (
        SELECT one, other, {_FOLLOW.format(stage="follows", table=f"{_ASKED}, follow")}
        AND OWNED(follower_id)
    ), others AS MATERIALIZED (
        SELECT * FROM {_ASKED}, LATERAL (
            SELECT {_FOLLOW.format(stage="requests", table="follow_request")} UNION ALL
            SELECT {_FOLLOW.format(stage="dormant", table="dormant_follow")} UNION ALL
            SELECT jsonb_build_object('blocks', true)
            FROM block WHERE account_id = one AND target_id = other UNION ALL
            SELECT jsonb_build_object('note', text)
            FROM note WHERE account_id = one AND target_id = other UNION ALL
            SELECT jsonb_build_object(
                'has_mute', true,
                'mute_hides_notifications', hides_notifications, 'mute_expires_at', expires_at
            ) FROM mute WHERE account_id = one AND target_id = other
        ) AS fact
    )
    SELECT * FROM follows UNION ALL SELECT * FROM others
"""


def _load(pairs: Sequence[Pair]) -> dict[Pair, BothWays]:
    lows, highs = sql.columns(pairs)
    facts: defaultdict[tuple[int, ...], dict[str, Any]] = defaultdict(dict)
    asked = {"ones": sql.id_array(lows + highs), "others": sql.id_array(highs + lows)}
    for one, other, row in sql.prepared(_LOAD, asked, owner_ids=lows + highs):
        facts[one, other] |= row
    return {pair: msgspec.convert((facts[pair], facts[pair[::-1]]), BothWays) for pair in pairs}


# The lower id's way, then the higher's. Ask only about accounts that exist: an import does not
# invalidate the pairs of the accounts that it makes.
PAIRS = CachedValues("follow_status", id_type=tuple[int, int], shape=BothWays, load=_load)


def pairs_with(viewer_id: int, other_ids: Iterable[int]) -> dict[int, Pair]:
    return {id: pair_of(viewer_id, id) for id in other_ids if id != viewer_id}


def both_ways(
    viewer_id: int, other_ids: Iterable[int], fetched: Fetched | None = None
) -> dict[int, BothWays]:
    """For each other account, the viewer's way to it, and then its way to the viewer."""
    pairs = pairs_with(viewer_id, other_ids)
    found = PAIRS.get_many(pairs.values(), fetched)
    return {id: found[pair] if viewer_id < id else found[pair][::-1] for id, pair in pairs.items()}


def stored_both_ways(viewer_id: int, other_id: int) -> BothWays:
    """As `both_ways`, from SQL."""
    [(low, high)] = _load([pair_of(viewer_id, other_id)]).values()
    return (low, high) if viewer_id < other_id else (high, low)


def from_side_of(
    viewer_id: int, other_id: int, pairs: Mapping[Pair, tuple[OneWayRelationship, ...]]
) -> tuple[OneWayRelationship, ...]:
    """Of loaded pairs: the viewer's way, and then the other's. Nothing if it is not among them."""
    ways = pairs.get(pair_of(viewer_id, other_id), ())
    return ways if viewer_id < other_id else ways[::-1]
