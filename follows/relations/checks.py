from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from accounts.counts.checks import wrong_counts
from accounts.profiles.services import standings
from follows.models import Follow, Tie
from follows.relations.settling import SETTLE, SOURCES, Source, table_for
from socialgraph.core import outbox
from socialgraph.core.differences import Difference
from socialgraph.core.outbox import jobs

# Of an account's dormant follows, most are rightly so. This many of them are looked at.
SAMPLE = 10_000


def wrong_follow_counts(account_ids: Sequence[int]) -> Iterator[Difference]:
    yield from wrong_counts(account_ids, "followers", Follow.objects.all(), "followee_id")
    yield from wrong_counts(account_ids, "following", Follow.objects.all(), "follower_id")


def unsettled_accounts(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Rows that an account's state rules out, as after raw SQL, and that no job will come to."""
    standing = standings(account_ids)
    found: dict[int, str] = {}
    for source in SOURCES:
        ids = [id for id in account_ids if source.may_be_misplaced(standing[id])]
        found |= dict.fromkeys(_with_misplaced_rows(source, ids), source.model._meta.db_table)
    for id, table in found.items():
        detail = f"{table} has rows that its state ({standing[id].state}) rules out"
        repair = partial(outbox.enqueue, SETTLE, account_id=id)
        yield Difference(id, f"relationships of {id}", detail, repair)


def _with_misplaced_rows(source: Source, account_ids: Sequence[int]) -> set[int]:
    model, side = source.model, source.model.ENDS.index(source.column)
    rows = model._default_manager.filter(**{f"{source.column}__in": account_ids})
    ends = list(rows.values_list(*model.ENDS)[:SAMPLE])
    if not ends:
        return set()
    standing = standings(chain(*ends))
    busy = set(jobs.waiting(standing).values_list("account_id", flat=True))
    return {
        two[side]
        for two in ends
        if busy.isdisjoint(two)
        and not (
            issubclass(model, Tie) and table_for(model, standing[two[0]], standing[two[1]]) is model
        )
    }
