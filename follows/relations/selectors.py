from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from django.db.models import QuerySet

from accounts.cache import ACCOUNTS, Account
from accounts.profiles.selectors import accounts_by_id
from follows.models import FollowRequest
from follows.relations.pairs import PAIRS, Stance, pairs_with, stances
from socialgraph.core.cache.values import Fetched, fetch
from socialgraph.core.paging import Cursor, Page, fill_page

NO_STANCE = Stance()
REQUESTS_COUNTED = 100


class Status(StrEnum):
    MUTUAL = "mutual"
    FOLLOWING = "following"
    FOLLOWER = "follower"
    NONE = "none"

    @staticmethod
    def of(mine: Stance, theirs: Stance) -> "Status":
        if mine.follows:
            return Status.MUTUAL if theirs.follows else Status.FOLLOWING
        return Status.FOLLOWER if theirs.follows else Status.NONE


@dataclass(frozen=True, slots=True)
class Relationship:
    """The viewer and another account, from the viewer's side."""

    account: Account
    mine: Stance = NO_STANCE
    theirs: Stance = NO_STANCE

    @property
    def status(self) -> Status:
        return Status.of(self.mine, self.theirs)

    @property
    def is_blocked(self) -> bool:
        """In either direction."""
        return self.mine.blocks or self.theirs.blocks

    @property
    def is_silenced(self) -> bool:
        """Whether it is kept out of the viewer's feeds."""
        return self.is_blocked or self.mine.mutes


def relationships(
    viewer_id: int | None, accounts: Collection[Account], fetched: Fetched | None = None
) -> dict[int, Relationship]:
    """By account id, in the order given. An anonymous viewer is unrelated to everyone."""
    ids = [account.id for account in accounts]
    found = {} if viewer_id is None else stances(viewer_id, ids, fetched)
    return {account.id: Relationship(account, *found.get(account.id, ())) for account in accounts}


def relationship(viewer_id: int | None, account: Account) -> Relationship:
    return relationships(viewer_id, [account])[account.id]


def relationships_by_id(
    viewer_id: int | None, account_ids: Collection[int], *, with_suspended: bool = False
) -> dict[int, Relationship]:
    """As `relationships`. Ids of no account are left out."""
    pairs = {} if viewer_id is None else pairs_with(viewer_id, account_ids)
    fetched = fetch({ACCOUNTS: account_ids, PAIRS: pairs.values()})
    accounts = accounts_by_id(account_ids, with_suspended=with_suspended, fetched=fetched)
    return relationships(viewer_id, accounts.values(), fetched)


def page_of_rows(
    viewer_id: int | None, cursor: Cursor, rows: QuerySet[Any], column: str, **owner: int
) -> Page[Relationship]:
    """The accounts that these rows name in `column`, latest row first."""
    admit = partial(relationships_by_id, viewer_id)
    return fill_page(cursor, lambda window: window.of_rows(rows, column, **owner), admit)


def received_requests(account_id: int, cursor: Cursor) -> Page[Relationship]:
    rows = FollowRequest.objects.all()
    return page_of_rows(account_id, cursor, rows, "follower_id", followee_id=account_id)


def sent_requests(account_id: int, cursor: Cursor) -> Page[Relationship]:
    rows = FollowRequest.objects.all()
    return page_of_rows(account_id, cursor, rows, "followee_id", follower_id=account_id)


def request_count(account: Account) -> int:
    """How many are waiting, up to `REQUESTS_COUNTED`: there is no limit to how many may ask."""
    return (
        len(received_requests(account.id, Cursor(REQUESTS_COUNTED)).items) if account.locked else 0
    )
