"""Brings an account's rows into line after it is suspended, restored, unlocked or deleted.

Each batch goes by the states that it finds under its locks, not by the change that queued it. So
these jobs may overlap, repeat and run in any order.
"""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from accounts.models import User
from accounts.standing import Standing, standings
from follows.models import Block, DormantFollow, Follow, FollowRequest, Mute, Relation, Tie
from follows.relations import ties
from follows.relations.pairs import stances
from follows.restrictions import rows as restrictions
from follows.signals import Ends
from socialgraph.core import locks, outbox
from socialgraph.core.paging import Window

BATCH = 500
State = User.State


class Source(NamedTuple):
    """The rows of one table that have an account at one end."""

    model: type[Relation]
    column: str

    def may_be_misplaced(self, standing: Standing) -> bool:
        if standing.state == State.DELETED:
            return True
        if self.model is FollowRequest:
            return self.column == "followee_id" and not standing.locked
        return self.model is (DormantFollow if standing.state == State.PRESENT else Follow)


_MODELS: list[type[Relation]] = [*ties.TABLES, Block, Mute]
SOURCES = [Source(model, column) for model in _MODELS for column in model.ENDS]


def settle(cursor: tuple[int, int] | None, *, account_id: int) -> tuple[int, int] | None:
    """The cursor is a place in `SOURCES`, and the last row id that is done there."""
    start, after = cursor or (0, 0)
    standing = standings([account_id])[account_id]
    for number, source in enumerate(SOURCES[start:], start):
        if not source.may_be_misplaced(standing):
            continue
        window = Window(BATCH, above=after if number == start else 0, ascending=True)
        rows = source.model._default_manager.values_list("id", *source.model.ENDS)
        if batch := list(window.select(rows, by="id", **{source.column: account_id})):
            _settle_batch(account_id, source.model, [row[1:] for row in batch])
            return (number, batch[-1][0]) if len(batch) == BATCH else (number + 1, 0)
    return None


def _settle_batch(account_id: int, model: type[Relation], ends: list[Ends]) -> None:
    with outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id], shared=chain(*ends))
        if issubclass(model, Tie):
            place(model, ends, standings(chain(*ends)))
        else:
            restrictions.delete(model, ends)


def table_for(
    source: type[Tie], follower: Standing, followee: Standing, *, approved: bool = False
) -> type[Tie] | None:
    """Where a tie that is now in `source` belongs. `None` means nowhere."""
    states = {follower.state, followee.state}
    if State.DELETED in states:
        return None
    if source is FollowRequest and followee.locked and not approved:
        return FollowRequest
    return DormantFollow if State.SUSPENDED in states else Follow


def place(
    source: type[Tie],
    ends: Collection[Ends],
    standing: Mapping[int, Standing],
    *,
    approved: bool = False,
) -> int:
    """Put each of these ties where it belongs, and say how many moved to another table."""
    targets = {
        two: table_for(source, standing[two[0]], standing[two[1]], approved=approved)
        for two in ends
    }
    groups = {
        target: [two for two in ends if targets[two] is target]
        for target in (Follow, DormantFollow, None)
        if target is not source
    }
    if source is Follow and groups[DormantFollow]:
        # Through the dormant table, so that the counts are locked and changed once.
        ties.move(Follow, DormantFollow, groups[DormantFollow] + groups[None])
        ties.delete(DormantFollow, groups[None])
        return len(groups[DormantFollow])
    ties.delete(source, groups.pop(None))
    return sum(ties.move(source, target, group) for target, group in groups.items() if target)


def untangle(cursor: None, *, ends: Sequence[int]) -> None:
    """After raw SQL: a block outranks every tie, and a follow outranks a request."""
    one, other = ends
    with outbox.atomic(one):
        locks.acquire(shared=ends, pairs=[(one, other)])
        mine, theirs = stances(one, [other])[other]
        if mine.blocks or theirs.blocks:
            ties.end([(one, other), (other, one)])
        if mine.follows or mine.dormant:
            ties.delete(FollowRequest, [(one, other)])
        if mine.follows:
            ties.delete(DormantFollow, [(one, other)])


UNTANGLE = outbox.Handler("follows.untangle", untangle, head_start=2)
SETTLE = outbox.Handler("follows.settle", settle, head_start=8)
