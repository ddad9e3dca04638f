from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from accounts.cache import ACCOUNTS, Account
from follows.relations.pairs import PAIRS, Pair, Stance

NO_STANCE = Stance()


class Status(StrEnum):
    MUTUAL = "mutual"
    FOLLOWING = "following"
    FOLLOWER = "follower"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Relationship:
    """The viewer and another account, from the viewer's side."""

    account: Account
    mine: Stance = NO_STANCE
    theirs: Stance = NO_STANCE

    @property
    def status(self) -> Status:
        if self.mine.follows:
            return Status.MUTUAL if self.theirs.follows else Status.FOLLOWING
        return Status.FOLLOWER if self.theirs.follows else Status.NONE


def relationships(viewer_id: int | None, accounts: Iterable[Account]) -> dict[int, Relationship]:
    """By account id, in the order given. An anonymous viewer is unrelated to everyone."""
    result = {account.id: Relationship(account) for account in accounts}
    if viewer_id is None:
        return result
    pairs = {id: Pair.of(viewer_id, id) for id in result if id != viewer_id}
    stances = PAIRS.get_many(pairs.values())
    for id, pair in pairs.items():
        low, high = stances[pair]
        mine, theirs = (low, high) if viewer_id == pair.low else (high, low)
        result[id] = Relationship(result[id].account, mine, theirs)
    return result


def relationship(viewer_id: int | None, account: Account) -> Relationship:
    return relationships(viewer_id, [account])[account.id]


def relationships_by_id(
    viewer_id: int | None, account_ids: Sequence[int]
) -> dict[int, Relationship]:
    """As `relationships`. Ids of no account are left out."""
    accounts = ACCOUNTS.get_many(account_ids)
    return relationships(viewer_id, (accounts[id] for id in account_ids if id in accounts))
