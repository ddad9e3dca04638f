"""Follows and requests. Each service says whether it changed anything, and a repeat does not."""

from collections.abc import Collection
from itertools import chain
from typing import TypedDict, Unpack

from django.utils.translation import gettext as _

from accounts.standing import require_present, standings
from follows.models import MAX_DAILY_CAP, SELF_FOLLOW, DormantFollow, Follow, FollowRequest
from follows.relations import limits, settling, ties
from follows.relations.pairs import stances
from follows.signals import Ends
from socialgraph.core import locks, outbox
from socialgraph.core.errors import Forbidden, NotFound, Refused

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
    rationed: bool = True,
    quiet: bool = False,
    **options: Unpack[Options],
) -> bool:
    """Begin a follow or, of a locked account and unless `approved`, a request.

    A repeat changes only the options given. `rationed` holds it to the daily limit, and `quiet`
    notifies nobody. Raises `Refused` for a block or a limit, and `NotFound` for a missing account
    and, as Mastodon does, for oneself.
    """
    if follower_id == followee_id:
        raise NotFound(SELF_FOLLOW)
    if not 0 <= options.get("daily_cap", 0) <= MAX_DAILY_CAP:
        raise Refused(_("A daily cap is from 0 to %(limit)d.") % {"limit": MAX_DAILY_CAP})
    ends = (follower_id, followee_id)
    with outbox.atomic(follower_id):
        locks.acquire(shared=ends, quotas=[follower_id], pairs=[ends])
        standing = require_present(ends)
        needs_approval = standing[followee_id].locked and not approved
        mine, theirs = stances(follower_id, [followee_id])[followee_id]
        if mine.blocks:
            raise Forbidden(_("You block this account. Unblock it first."))
        if theirs.blocks:
            raise Forbidden(_("This account blocks you."))

        if mine.follows or (mine.requests and needs_approval):
            outbox.may_have_twin()
            return ties.update(Follow if mine.follows else FollowRequest, ends, options)
        if mine.is_tied:  # Approved here, or ahead of the batch that would have come to it.
            ties.move(FollowRequest if mine.requests else DormantFollow, Follow, [ends])
            ties.update(Follow, ends, options)
            return True

        limits.require_room_for_follow(follower_id)
        if rationed:
            limits.spend_daily_follow(follower_id, standing[follower_id])
        return ties.insert(FollowRequest if needs_approval else Follow, ends, options, quiet=quiet)


def unfollow(*, follower_id: int, followee_id: int) -> bool:
    """End a follow, or withdraw a request."""
    return bool(unfollow_many(follower_id=follower_id, followee_ids=[followee_id]))


def unfollow_many(*, follower_id: int, followee_ids: Collection[int]) -> int:
    """All or nothing. Returns how many ended."""
    ends = _within_limit([(follower_id, id) for id in followee_ids])
    with outbox.atomic(follower_id):
        _lock_to_end(ends)
        return ties.end(ends)


def remove_followers(*, followee_id: int, follower_ids: Collection[int]) -> int:
    """All or nothing, a suspended follower's too. Returns how many ended. Requests stay."""
    ends = _within_limit([(id, followee_id) for id in follower_ids])
    with outbox.atomic(followee_id):
        _lock_to_end(ends)
        return len(ties.delete(Follow, ends) + ties.delete(DormantFollow, ends))


def approve(*, followee_id: int, follower_id: int) -> bool:
    """Raises `NotFound` if that account neither asks to follow nor follows."""
    ends = (follower_id, followee_id)
    with outbox.atomic(followee_id):
        locks.acquire(shared=ends, pairs=[ends])
        if settling.place(FollowRequest, [ends], standings(ends), approved=True):
            return True
        if not _is_tied(ends):
            raise NotFound(_("That account has not asked to follow you."))
        return False


def reject(*, followee_id: int, follower_id: int) -> bool:
    """Raises `NotFound` if the request has been approved: that takes `remove_followers`."""
    ends = (follower_id, followee_id)
    with outbox.atomic(followee_id):
        locks.acquire(shared=ends, pairs=[ends])
        if ties.delete(FollowRequest, [ends]):
            return True
        if _is_tied(ends):
            raise NotFound(_("That account has no request waiting: it already follows you."))
        return False


def _is_tied(ends: Ends) -> bool:
    return any(mine.is_tied for mine, _ in stances(ends[0], ends[1:]).values())


def _within_limit(ends: list[Ends]) -> list[Ends]:
    if len(ends) > MAX_AT_ONCE:
        raise Refused(_("Choose %(limit)d accounts at most.") % {"limit": MAX_AT_ONCE})
    return ends


def _lock_to_end(ends: Collection[Ends]) -> None:
    locks.acquire(shared=chain(*ends), pairs=ends)
