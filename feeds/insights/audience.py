"""How many distinct followers several accounts have together, by HyperLogLog.

A large account's sketch is kept in SQL, with the last follow that it holds. A reading adds the
follows since. A sketch cannot subtract, so an unfollow shows after the nightly rebuild.
"""

from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain

from django.utils import timezone

from accounts.models import User
from accounts.profiles.cache import Account
from core import outbox
from core.cache import sketches
from core.db.paging import Window
from core.outbox import jobs
from core.redis import client
from feeds.models import FollowerSketch
from follows.index.selectors import may_see_lists
from follows.index.sets import Followers
from follows.relations.selectors import relationships_by_id

MAX_ACCOUNTS = 20
# With more follows than this beyond its sketch, an account is given a new one.
WORTH_A_SKETCH = 1_000
# How many of them a reading takes in at most, and a rebuild in one batch.
READ_AT_MOST, BATCH = 10_000, 50_000


@dataclass(frozen=True, slots=True)
class Audience:
    size: int
    accounts: list[Account]
    """Those that were counted."""
    is_complete: bool
    """If not, `size` is too low: a sketch is still being built, or the cache is down."""


def audience_of(viewer_id: int, account_ids: Collection[int]) -> Audience:
    """Unknown accounts are left out, and those whose lists the viewer may not see."""
    asked = relationships_by_id(viewer_id, account_ids).values()
    accounts = [each.account for each in asked if may_see_lists(viewer_id, each)]
    counts = [account.counts.followers for account in accounts]
    if len(accounts) < 2:
        return Audience(sum(counts), accounts, is_complete=True)
    stored = FollowerSketch.objects.in_bulk([account.id for account in accounts])
    since = {
        account.id: _followers(account.id, row.last_follow_id if row else 0, READ_AT_MOST)
        for account in accounts
        for row in [stored.get(account.id)]
    }
    if outgrown := [id for id, follows in since.items() if len(follows) > WORTH_A_SKETCH]:
        with outbox.atomic(outbox.SITE):
            request_sketches(outgrown)
    try:
        newcomers = chain.from_iterable(follows.values() for follows in since.values())
        estimate = sketches.merge((bytes(s.registers) for s in stored.values()), newcomers).estimate
    except client.Unavailable:
        return Audience(max(counts), accounts, is_complete=False)
    is_complete = all(len(follows) < READ_AT_MOST for follows in since.values())
    return Audience(min(max(estimate, *counts), sum(counts)), accounts, is_complete)


def request_sketches(account_ids: Collection[int]) -> None:
    """Queue a new sketch for each account that awaits none, inside a write."""
    queued = jobs.waiting().filter(handler=build_sketch.name, account_id__in=account_ids)
    for id in set(account_ids).difference(queued.values_list("account_id", flat=True)):
        outbox.enqueue(build_sketch, account_id=id)


@outbox.handler("feeds.build_sketch")
def build_sketch(progress: tuple[int, str] | None, *, account_id: int) -> tuple[int, str] | None:
    """`progress` is the last follow id that is done, and the sketch so far."""
    after, so_far = progress or (0, "")
    batch = _followers(account_id, after, BATCH)
    registers = sketches.merge([b64decode(so_far)] if so_far else [], batch.values()).registers
    last_id = max(batch, default=after)
    if len(batch) == BATCH:
        return last_id, b64encode(registers).decode()
    if User.objects.filter(pk=account_id).exists():
        fields = {"registers": registers, "last_follow_id": last_id, "built_at": timezone.now()}
        FollowerSketch(account_id=account_id, **fields).save()
    return None


def _followers(account_id: int, after: int, limit: int) -> dict[int, int]:
    return Followers(account_id).window(Window(limit, above=after, ascending=True))
