"""Brings an account's rows into line after it is suspended, restored, unlocked or deleted.

Each batch goes by the states that it finds under its locks, not by the change that queued it. So
these jobs may overlap, repeat and run in any order.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from accounts.models import User
from accounts.states import AccountState, account_states
from core import outbox
from core.db import locks
from core.db.paging import Window
from follows.models import (
    AbstractFollow,
    Block,
    DirectedRow,
    DormantFollow,
    Follow,
    FollowRequest,
    Mute,
    Note,
)
from follows.relations import restrictions, rows
from follows.relations.pairs import both_ways

BATCH = 500
State = User.State


class Source(NamedTuple):
    """The rows of one table that have an account at one end."""

    model: type[DirectedRow]
    column: str

    def may_be_misplaced(self, account: AccountState) -> bool:
        if account.state == State.DELETED:
            return True
        if self.model is FollowRequest:
            return self.column == "followee_id" and not account.locked
        return self.model is (DormantFollow if account.state == State.PRESENT else Follow)


_MODELS: list[type[DirectedRow]] = [*rows.TABLES, Block, Mute, Note]
SOURCES = [Source(model, column) for model in _MODELS for column in model.KEY]


@outbox.handler("follows.apply_account_state", inline_batches=8)
def apply_account_state(
    progress: tuple[int, int] | None, *, account_id: int
) -> tuple[int, int] | None:
    """Move or delete a batch of the account's rows.

    `progress` is a place in `SOURCES`, and the last row id that is done there.
    """
    start, after = progress or (0, 0)
    account = account_states([account_id])[account_id]
    for number, source in enumerate(SOURCES[start:], start):
        if not source.may_be_misplaced(account):
            continue
        window = Window(BATCH, above=after if number == start else 0, ascending=True)
        own = window.select(source.model.objects.all(), by="id", **{source.column: account_id})
        if batch := list(own):
            _apply_to_batch(account_id, source.model, batch)
            return (number, batch[-1].pk) if len(batch) == BATCH else (number + 1, 0)
    return None


def _apply_to_batch(account_id: int, model: type[DirectedRow], batch: list[DirectedRow]) -> None:
    keys = [row.key for row in batch]
    with outbox.atomic(account_id):
        locks.acquire(exclusive=[account_id], shared=chain(*keys))
        if issubclass(model, AbstractFollow):
            rows.move_by_state(model, keys, account_states(chain(*keys)))
        else:
            restrictions.delete_rows(model.objects.filter(pk__in=[row.pk for row in batch]))


@outbox.handler("follows.remove_contradictions", inline_batches=2)
def remove_contradictions(progress: None, *, account_ids: Sequence[int]) -> None:
    """Mend a pair after raw SQL: a block outranks every follow, and a follow a request."""
    one, other = account_ids
    with outbox.atomic(one):
        locks.acquire(shared=account_ids, pairs=[(one, other)])
        mine, theirs = both_ways(one, [other])[other]
        if mine.blocks or theirs.blocks:
            rows.end([(one, other), (other, one)])
        if mine.follows or mine.dormant:
            rows.delete(FollowRequest, [(one, other)])
        if mine.follows:
            rows.delete(DormantFollow, [(one, other)])
