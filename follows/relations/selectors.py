from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from accounts.profiles.cache import ACCOUNTS, Account
from accounts.profiles.selectors import accounts_by_id, may_see_account
from core.cache.values import Fetched, fetch
from core.db.paging import Cursor, Page, Pager, Window
from follows.models import Block, Follow, FollowRequest, Mute
from follows.relations.pairs import (
    PAIRS,
    OneWayRelationship,
    both_ways,
    from_side_of,
    pairs_with,
)

UNRELATED = OneWayRelationship()
REQUESTS_COUNTED = 100


class FollowStatus(StrEnum):
    MUTUAL = "mutual"
    FOLLOWING = "following"
    FOLLOWER = "follower"
    NONE = "none"

    @staticmethod
    def of(mine: OneWayRelationship, theirs: OneWayRelationship) -> "FollowStatus":
        if mine.follows:
            return FollowStatus.MUTUAL if theirs.follows else FollowStatus.FOLLOWING
        return FollowStatus.FOLLOWER if theirs.follows else FollowStatus.NONE


class Relationship(msgspec.Struct, frozen=True):
    """The viewer and another account, from the viewer's side."""

    account: Account
    mine: OneWayRelationship = UNRELATED
    theirs: OneWayRelationship = UNRELATED

    @property
    def status(self) -> FollowStatus:
        return FollowStatus.of(self.mine, self.theirs)

    @property
    def is_blocked(self) -> bool:
        """Whether either blocks the other."""
        return self.mine.blocks or self.theirs.blocks

    @property
    def is_muted_or_blocked(self) -> bool:
        """Whether it is kept out of the viewer's feeds."""
        return self.is_blocked or self.mine.mutes


def relationships(
    viewer_id: int | None, accounts: Collection[Account], fetched: Fetched | None = None
) -> dict[int, Relationship]:
    """The viewer's relationship with each account, by id. An anonymous one has none."""
    ids = [account.id for account in accounts]
    found = both_ways(viewer_id, ids, fetched) if viewer_id else {}
    return {account.id: Relationship(account, *found.get(account.id, ())) for account in accounts}


def relationship(viewer_id: int | None, account: Account) -> Relationship:
    return relationships(viewer_id, [account])[account.id]


def relationships_by_id(
    viewer_id: int | None, account_ids: Collection[int], *, with_suspended: bool = False
) -> dict[int, Relationship]:
    """As `relationships`. Ids of no account that the viewer may know of are left out."""
    pairs = pairs_with(viewer_id, account_ids) if viewer_id else {}
    fetched = fetch({ACCOUNTS: account_ids, PAIRS: pairs.values()})
    accounts = accounts_by_id(account_ids, with_suspended=with_suspended, fetched=fetched)
    shown = [account for account in accounts.values() if may_see_account(viewer_id, account)]
    return relationships(viewer_id, shown, fetched)


def relationships_of_each(
    viewer_ids: Collection[int], account_ids: Collection[int]
) -> dict[int, dict[int, Relationship]]:
    """As `relationships_by_id` with the suspended, for many viewers in the trips of one."""
    accounts = accounts_by_id(account_ids, with_suspended=True)
    found = PAIRS.get_many(pair for id in viewer_ids for pair in pairs_with(id, accounts).values())
    return {
        viewer_id: {
            id: Relationship(account, *from_side_of(viewer_id, id, found))
            for id, account in accounts.items()
        }
        for viewer_id in viewer_ids
    }


def page_of_accounts(
    viewer_id: int | None, cursor: Cursor, candidates: Callable[[Window], Mapping[int, int]]
) -> Page[Relationship]:
    """One page of a list of accounts. `candidates` maps a window's ids to account ids."""
    pager = Pager[Relationship](cursor)
    while window := pager.window:
        account_ids = candidates(window)
        pager.add(account_ids, relationships_by_id(viewer_id, list(account_ids.values())))
    return pager.page


def page_of_rows(
    viewer_id: int | None, cursor: Cursor, rows: QuerySet[Any], column: str, **owner: int
) -> Page[Relationship]:
    """The accounts that these rows name in `column`, latest row first."""
    return page_of_accounts(viewer_id, cursor, lambda window: window.of_rows(rows, column, **owner))


def received_requests(account_id: int, cursor: Cursor) -> Page[Relationship]:
    rows = FollowRequest.objects.all()
    return page_of_rows(account_id, cursor, rows, "follower_id", followee_id=account_id)


def sent_requests(account_id: int, cursor: Cursor) -> Page[Relationship]:
    rows = FollowRequest.objects.all()
    return page_of_rows(account_id, cursor, rows, "followee_id", follower_id=account_id)


def request_count(account: Account) -> int:
    """How many are waiting, up to `REQUESTS_COUNTED`: there is no limit to how many may ask."""
    cursor = Cursor(REQUESTS_COUNTED)
    return len(received_requests(account.id, cursor).items) if account.locked else 0


def blocked_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(account_id, cursor, Block.objects.all(), "target_id", account_id=account_id)


def muted_accounts(account_id: int, cursor: Cursor) -> Page[Relationship]:
    return page_of_rows(account_id, cursor, mutes_in_force(), "target_id", account_id=account_id)


def unmuted_followee_ids(account_id: int) -> list[int]:
    muted = mutes_in_force().filter(account_id=account_id).values("target_id")
    follows = Follow.objects.filter(follower_id=account_id).exclude(followee_id__in=muted)
    return list(follows.values_list("followee_id", flat=True))


def mutes_in_force() -> QuerySet[Mute]:
    return Mute.objects.exclude(expires_at__lte=timezone.now())
