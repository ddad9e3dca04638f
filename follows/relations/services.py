"""Follows and requests. Each service says whether it changed anything, and a repeat does not.

`rows` writes the tables and sends the signals, on which `follows/receivers.py` changes the counts
and the cache.
"""

from collections.abc import Collection
from itertools import chain
from typing import TypedDict, Unpack

from django.utils.translation import gettext as _

from accounts.states import account_states, require_not_owner, require_present
from core import outbox
from core.db import locks
from core.errors import Forbidden, NotFound, Refused
from follows.models import MAX_DAILY_CAP, SELF_FOLLOW, DormantFollow, Follow, FollowRequest
from follows.relations import limits, rows
from follows.relations.pairs import both_ways
from follows.signals import FollowKey, requests_answered

MAX_AT_ONCE = 100


class Options(TypedDict, total=False):
    shows_reposts: bool
    notifies: bool
    daily_cap: int


def follow(
    *,
    follower_id: int,
    followee_id: int,
    approved: bool = False,
    enforce_daily_limit: bool = True,
    quiet: bool = False,
    **options: Unpack[Options],
) -> bool:
    """Begin a follow or, of a locked account and unless `approved`, a request.

    A repeat changes only the options given. With `quiet`, the followee gets no notification.
    Raises `Refused` for a block or a limit, and `NotFound` for a missing account and, as Mastodon
    does, for oneself.
    """
    if follower_id == followee_id:
        raise NotFound(SELF_FOLLOW)
    if not 0 <= options.get("daily_cap", 0) <= MAX_DAILY_CAP:
        raise Refused(_("A daily cap is from 0 to %(limit)d."), limit=MAX_DAILY_CAP)
    key = (follower_id, followee_id)
    with outbox.atomic(follower_id):
        locks.acquire(shared=key, quotas=[follower_id], pairs=[key])
        states = require_present(key)
        needs_approval = states[followee_id].locked and not approved
        mine, theirs = both_ways(follower_id, [followee_id])[followee_id]
        if mine.blocks:
            raise Forbidden(_("You block this account. Unblock it first."))
        if theirs.blocks and states[followee_id].owner_id:
            raise Forbidden(_("You are barred from this group."))
        if theirs.blocks:
            raise Forbidden(_("This account blocks you."))

        if mine.follows or (mine.requests and needs_approval):
            outbox.mark_repeat()
            return rows.update(Follow if mine.follows else FollowRequest, key, options)
        if mine.has_follow_row:  # Approved here, or ahead of the batch that would have come to it.
            rows.move(FollowRequest if mine.requests else DormantFollow, Follow, [key])
            rows.update(Follow, key, options)
            return True

        limits.require_room_for_follow(follower_id)
        if enforce_daily_limit:
            limits.spend_daily_follow(follower_id, states[follower_id])
        return rows.insert(FollowRequest if needs_approval else Follow, key, options, quiet=quiet)


def change_follow(*, follower_id: int, followee_id: int, **options: Unpack[Options]) -> bool:
    """Change a follow's options, and never begin one. Raises `NotFound` if there is none."""
    key = (follower_id, followee_id)
    with outbox.atomic(follower_id):
        locks.acquire(shared=key, pairs=[key])
        if not any(mine.follows for mine, _theirs in both_ways(follower_id, key[1:]).values()):
            raise NotFound(_("You no longer follow this account."))
        return rows.update(Follow, key, options)


def unfollow(*, follower_id: int, followee_id: int) -> bool:
    """End a follow, or withdraw a request."""
    return bool(unfollow_many(follower_id=follower_id, followee_ids=[followee_id]))


def unfollow_many(*, follower_id: int, followee_ids: Collection[int]) -> int:
    """End several follows or requests, all or nothing, and say how many ended.

    Raises `Refused` for a group that the follower owns.
    """
    keys = [(follower_id, id) for id in followee_ids]
    with outbox.atomic(follower_id):
        _lock_to_end(keys)
        require_not_owner(follower_id, account_states(followee_ids).values())
        return rows.end(keys)


def remove_followers(*, followee_id: int, follower_ids: Collection[int]) -> int:
    """End these accounts' follows, dormant ones too, and say how many ended. Requests stay."""
    keys = [(id, followee_id) for id in follower_ids]
    with outbox.atomic(followee_id):
        _lock_to_end(keys)
        return len(rows.delete(Follow, keys) + rows.delete(DormantFollow, keys))


def approve(*, followee_id: int, follower_id: int) -> bool:
    """Make a request a follow. Raises `NotFound` if that account neither asks nor follows."""
    key = (follower_id, followee_id)
    with outbox.atomic(followee_id):
        locks.acquire(shared=key, pairs=[key])
        if rows.move_by_state(FollowRequest, [key], account_states(key), approved=True):
            return True
        if not _has_follow_row(key):
            raise NotFound(_("That account has not asked to follow you."))
        return False


def reject(*, followee_id: int, follower_id: int) -> bool:
    """Delete a request. Raises `NotFound` if it is approved: that takes `remove_followers`."""
    key = (follower_id, followee_id)
    with outbox.atomic(followee_id):
        locks.acquire(shared=key, pairs=[key])
        if rows.delete(FollowRequest, [key]):
            requests_answered.send(FollowRequest, keys=[key], approved=False)
            return True
        if _has_follow_row(key):
            raise NotFound(_("That account has no request waiting: it already follows you."))
        return False


def _has_follow_row(key: FollowKey) -> bool:
    return any(mine.has_follow_row for mine, _ in both_ways(key[0], key[1:]).values())


def _lock_to_end(keys: Collection[FollowKey]) -> None:
    if len(keys) > MAX_AT_ONCE:
        raise Refused(_("Choose %(limit)d accounts at most."), limit=MAX_AT_ONCE)
    locks.acquire(shared=chain(*keys), pairs=keys)
