"""The safety net: compares all that is derived with the rows, in batches, beside live writes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

from django.utils import timezone

from accounts.auth.service_keys import ACTORS, KEYS
from accounts.auth.tokens import TOKENS
from accounts.models import User
from accounts.profiles.cache import ACCOUNTS, IDS_BY_NAME
from core import outbox
from core.cache.values import CachedValues
from core.db import locks
from core.differences import Difference, wrong_key
from core.outbox.invalidations import pending_keys
from core.redis import client
from feeds.models import Post
from feeds.notifications.silencing import wrongly_silenced
from feeds.polls.reconcile import wrong_polls
from feeds.posts import reconcile as post_checks
from feeds.posts.cache import POSTS
from feeds.posts.feed_settings import FEED_SETTINGS
from feeds.search.reconcile import wrong_entries
from feeds.timelines.home.hot_posts import RECENT
from feeds.timelines.home.pull_list import PULL_LIST
from feeds.timelines.home.reconcile import stranded_posts, wrong_inboxes
from follows.discovery.reconcile import wrong_graph
from follows.index.reconcile import wrong_sets
from follows.reconcile import contradictions, misplaced_follows, wrong_follow_counts
from follows.relations.pairs import PAIRS
from socialgraph.community.about.selectors import SITES
from socialgraph.operations.models import Finding, ReconcileRun

ACCOUNT_CHECKS = [
    wrong_follow_counts,
    post_checks.wrong_post_counts,
    misplaced_follows,
    contradictions,
    post_checks.miscounted_authors,
    wrongly_silenced,
    wrong_sets,
    wrong_inboxes,
    wrong_graph,
]
POST_CHECKS = [
    post_checks.wrong_posts,
    post_checks.orphaned_reposts,
    stranded_posts,
    wrong_polls,
    wrong_entries,
]
CACHED_VALUES: list[CachedValues[Any, Any]] = [
    ACCOUNTS,
    IDS_BY_NAME,
    TOKENS,
    PAIRS,
    POSTS,
    FEED_SETTINGS,
    PULL_LIST,
    RECENT,
    SITES,
    KEYS,
    ACTORS,
]
BATCH = 500
POST_BATCH = 5_000
# How many accounts one transaction locks for a second look, which holds up their writes.
SUSPECTS_AT_ONCE = 20
# A run counts every difference, and describes this many.
MAX_FINDINGS = 1_000


class Position(TypedDict, total=False):
    """A run goes through the accounts, with their suspects, then the posts, then the keys."""

    after_account: int
    suspects: list[int]
    after_post: int
    key_scan: int


def start(run: ReconcileRun) -> ReconcileRun:
    """Store a new run, and hand it to the workers."""
    with outbox.atomic(outbox.SITE):
        run.save()
        outbox.enqueue(reconcile, run_id=run.pk)
    return run


def repair_account(account_id: int) -> int:
    """Check one account now, and return how many differences it had. Raises `Unavailable`."""
    with outbox.atomic(account_id):
        differences = _look_again([account_id])
        for difference in differences:
            difference.repair()
        ACCOUNTS.forget([account_id])
        return len(differences) + len(ACCOUNTS.find_wrong([ACCOUNTS.key(account_id)]))


@outbox.handler("site.reconcile")
def reconcile(progress: Position | None, *, run_id: int) -> Position | None:
    if (run := ReconcileRun.objects.filter(pk=run_id).first()) is None:
        return None
    progress = progress or Position(after_account=0)
    with outbox.atomic(outbox.SITE):
        position: Position | None
        if "key_scan" in progress:
            position = _check_values(run, progress["key_scan"])
        elif "after_post" in progress:
            position = _check_posts(run, progress["after_post"])
        elif suspects := progress.get("suspects"):
            _record(run, _look_again(suspects[:SUSPECTS_AT_ONCE]))
            position = {**progress, "suspects": suspects[SUSPECTS_AT_ONCE:]}
        else:
            position = _find_suspects(run, progress["after_account"])
        if position is None:
            run.finished_at = timezone.now()
        run.save()
    return position


def _find_suspects(run: ReconcileRun, after: int) -> Position:
    """The first look takes no lock, and so may catch a write halfway."""
    users = User.objects.filter(pk__gt=after).order_by("pk")
    if not (ids := list(users.values_list("pk", flat=True)[:BATCH])):
        return Position(after_post=0)
    run.accounts_checked += len(ids)
    suspects = {difference.account_id for difference in _look(ids)}
    return Position(after_account=ids[-1], suspects=sorted(suspects))


def _look_again(suspects: Sequence[int]) -> list[Difference]:
    """The second look is exact.

    Under their locks, no write to them is open. One that has committed and not reached the cache
    still has its keys in the outbox, which is therefore read before the cache is.
    """
    locks.acquire(exclusive=suspects)
    on_their_way = pending_keys()
    return [difference for difference in _look(suspects) if difference.subject not in on_their_way]


def _look(account_ids: Sequence[int]) -> list[Difference]:
    return [difference for check in ACCOUNT_CHECKS for difference in check(account_ids)]


def _check_posts(run: ReconcileRun, after: int) -> Position:
    posts = Post.objects.filter(pk__gt=after).order_by("pk")
    if not (ids := list(posts.values_list("pk", flat=True)[:POST_BATCH])):
        return Position(key_scan=0)
    _record(run, [difference for check in POST_CHECKS for difference in check(ids[0], ids[-1])])
    return Position(after_post=ids[-1])


def _check_values(run: ReconcileRun, scan: int) -> Position | None:
    """By Redis's keys. SQL could not list them: a wrong one may stand for no row at all."""
    scan, keys = client.scan(scan)
    wrong = [key for values in CACHED_VALUES for key in values.find_wrong(keys)]
    _record(
        run, [wrong_key(outbox.SITE, key, "the cached value differs from SQL") for key in wrong]
    )
    return Position(key_scan=scan) if scan else None


def _record(run: ReconcileRun, differences: Sequence[Difference]) -> None:
    described = differences[: max(MAX_FINDINGS - run.differences, 0)]
    Finding.objects.bulk_create(
        Finding(run=run, subject=each.subject, detail=each.detail) for each in described
    )
    run.differences += len(differences)
    if run.repairs:
        for difference in differences:
            difference.repair()


def start_nightly(due_at: datetime) -> None:
    """Start the nightly run, unless one that repairs is still under way."""
    if not ReconcileRun.objects.filter(repairs=True, finished_at=None).exists():
        start(ReconcileRun())
