"""The safety net: compares all that is derived with the rows, in batches, beside live writes."""

from collections.abc import Callable, Collection, Sequence
from typing import TypedDict

from django.utils import timezone

from accounts.counts.checks import wrong_accounts
from accounts.models import User
from feeds.posts.checks import wrong_post_counts
from feeds.timelines.checks import wrong_inboxes
from follows.index.checks import wrong_sets
from follows.relations.checks import cached_pairs, wrong_follow_counts, wrong_pairs
from socialgraph.core import locks, outbox
from socialgraph.core.differences import Difference
from socialgraph.core.outbox.effects import pending_keys
from socialgraph.site.models import Finding, ReconcileRun

ACCOUNT_CHECKS = [wrong_follow_counts, wrong_post_counts, wrong_accounts, wrong_sets, wrong_inboxes]
BATCH = 500
# A run counts every difference, and describes this many.
MAX_FINDINGS = 1_000


class Position(TypedDict, total=False):
    """A run goes through the accounts, and then through the pair keys."""

    after_account: int
    pair_scan: int


def start(run: ReconcileRun) -> ReconcileRun:
    """Store a new run, and hand it to the workers."""
    with outbox.atomic(outbox.SITE):
        run.save()
        outbox.enqueue(RECONCILE, run_id=run.pk)
    return run


def step(cursor: Position | None, *, run_id: int) -> Position | None:
    if (run := ReconcileRun.objects.filter(pk=run_id).first()) is None:
        return None
    cursor = cursor or Position(after_account=0)
    with outbox.atomic(outbox.SITE):
        if "pair_scan" in cursor:
            position = _check_pairs(run, cursor["pair_scan"])
        else:
            position = _check_accounts(run, cursor["after_account"])
        if position is None:
            run.finished_at = timezone.now()
        run.save()
    return position


def _check_accounts(run: ReconcileRun, after: int) -> Position:
    ids = list(
        User.objects.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:BATCH]
    )
    if not ids:
        return Position(pair_scan=0)

    def look(account_ids: Collection[int]) -> list[Difference]:
        return [found for check in ACCOUNT_CHECKS for found in check(list(account_ids))]

    _settle(run, _look_twice(look, ids))
    run.accounts_checked += len(ids)
    return Position(after_account=ids[-1])


def _check_pairs(run: ReconcileRun, scan: int) -> Position | None:
    scan, pairs = cached_pairs(scan)

    def look(account_ids: Collection[int]) -> list[Difference]:
        return list(wrong_pairs([pair for pair in pairs if pair.low in account_ids]))

    _settle(run, _look_twice(look, {pair.low for pair in pairs}))
    return Position(pair_scan=scan) if scan else None


def _look_twice(
    look: Callable[[Collection[int]], list[Difference]], account_ids: Collection[int]
) -> list[Difference]:
    """The first look may catch a write halfway. The second is exact, and only at the suspects.

    Under their locks, no write to them is open. One that has committed and not reached the cache
    still has its keys in the outbox, which is therefore read before the cache is.
    """
    if not (suspects := {difference.account_id for difference in look(account_ids)}):
        return []
    locks.acquire(exclusive=suspects)
    on_their_way = pending_keys()
    return [difference for difference in look(suspects) if difference.subject not in on_their_way]


def _settle(run: ReconcileRun, differences: Sequence[Difference]) -> None:
    described = differences[: max(MAX_FINDINGS - run.differences, 0)]
    Finding.objects.bulk_create(
        Finding(run=run, subject=each.subject, detail=each.detail) for each in described
    )
    run.differences += len(differences)
    if run.repairs:
        for difference in differences:
            difference.repair()


RECONCILE = outbox.Handler("site.reconcile", step)
