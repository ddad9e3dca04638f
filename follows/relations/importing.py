"""Adds imported follows beside live traffic: a batch takes only the locks that a follow would."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count

from accounts.counts.selectors import read_counts
from accounts.models import User
from accounts.states import account_states
from core import outbox
from core.db import locks
from core.pauses import pause_point
from follows.models import DormantFollow, FollowRequest
from follows.relations import rows
from follows.relations.pairs import PAIRS, from_side_of, pair_of

# It holds two locks for each follow, and a live write may wait for the whole of it.
BATCH = 200


class Obstacle(StrEnum):
    SUSPENSION = "suspended"
    BLOCK = "blocked"
    LOCK = "locked"
    LIMIT = "over the follow limit"


class ImportedFollow(NamedTuple):
    follower_id: int
    followee_id: int
    id: int
    created_at: datetime


def add_follows(follows: Sequence[ImportedFollow]) -> tuple[int, Counter[Obstacle]]:
    """Store those that are new and allowed. Says how many, and what stopped the others."""
    keys = [(each.follower_id, each.followee_id) for each in follows]
    follower_ids = {follower_id for follower_id, _ in keys}
    pause_point("import about to add follows")
    with outbox.atomic(outbox.SITE):
        locks.acquire(shared=chain(*keys), quotas=follower_ids, pairs=keys)
        states, held = account_states(set(chain(*keys))), _follows_held(follower_ids)
        pairs = PAIRS.load(list({pair_of(*key) for key in keys}))
        allowed, skipped = [], Counter[Obstacle]()
        for each, key in zip(follows, keys, strict=True):
            mine, theirs = from_side_of(*key, pairs)
            if mine.follows or mine.dormant:
                continue
            obstacles = {
                Obstacle.SUSPENSION: any(states[id].state != User.State.PRESENT for id in key),
                Obstacle.BLOCK: mine.blocks or theirs.blocks,
                Obstacle.LOCK: states[each.followee_id].locked or mine.requests,
                Obstacle.LIMIT: held[each.follower_id] >= settings.SOCIALGRAPH_MAX_FOLLOWS,
            }
            if any(obstacles.values()):
                skipped[next(obstacle for obstacle, stops in obstacles.items() if stops)] += 1
            else:
                allowed.append(each)
                held[each.follower_id] += 1
        return rows.insert_imported(allowed), skipped


def _follows_held(account_ids: Collection[int]) -> Counter[int]:
    """The counts last, so that a request that is approved meanwhile is not missed."""
    held = Counter[int]()
    for model in (FollowRequest, DormantFollow):
        own = model.objects.filter(follower_id__in=account_ids)
        held.update(dict(own.values_list("follower_id").annotate(Count("pk"))))
    held.update({id: each.following for id, each in read_counts(list(account_ids)).items()})
    return held
