"""Keeps the graph database in step with SQL.

A job names follows, never what happened to them: it reads them from SQL, under a lock that lets one
job write at a time. So jobs may repeat and run in any order, and beside a rebuild.

A write leaves its job even with `GRAPH_URL=off`, since another process may have it on, now or
later. A worker that drops a job uncopied has the build forgotten in the same transaction.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from itertools import chain

from django.conf import settings
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from core import outbox
from core.batches import batched
from core.db import locks, sql
from core.models import Outbox, Queue
from core.outbox import jobs
from follows.discovery import falkor
from follows.index.sets import follows_among
from follows.models import Follow
from follows.signals import FollowKey

logger = logging.getLogger(__name__)

ROWS_AT_ONCE = 500
PAIRS_AT_ONCE = 1_000
REBUILD_BATCH = 50_000
# With work older than this in the outbox, SQL answers.
LONGEST_LAG = timedelta(seconds=4)
# Every id up to the highest is a node, so ids may exceed four times the accounts by this at most.
SPARE_NODES = 1_000_000


def note_changes(changed: Iterable[FollowKey]) -> None:
    """Queue these follows for the graph database, inside the write that began or ended them."""
    followee_ids = defaultdict(list)
    for follower_id, followee_id in changed:
        followee_ids[follower_id].append(followee_id)
    for follower_id, ids in followee_ids.items():
        outbox.enqueue(copy_follows, account_id=follower_id, followee_ids=ids)


def pending() -> QuerySet[Outbox]:
    """Each row belongs to the follower that it concerns, and a rebuild to the site."""
    return Outbox.objects.filter(queue=Queue.GRAPH)


def is_current_for(viewer_id: int) -> bool:
    """Whether no rebuild is due, the workers keep up, and the viewer's changes have arrived."""
    too_old = timezone.now() - LONGEST_LAG
    behind = Q(run_at__lt=too_old) | Q(account_id__in=[outbox.SITE, viewer_id])
    return not pending().filter(behind).exists()


def rebuild_if_lost() -> None:
    """Queue a rebuild if the graph database holds no finished build. Raises `Unavailable`."""
    # The outbox first: a rebuild leaves it only after its build is ready.
    if settings.GRAPH_URL and not pending().filter(handler=rebuild.name).exists():
        build = falkor.current_build()
        if not (build and build.ready) and _fits(_highest_account_id()):
            with outbox.atomic(outbox.SITE):
                outbox.enqueue(rebuild)


# A follow sends no message: the sweep finds these, and they have gathered into a batch by then.
@outbox.handler("follows.copy_to_graph", Queue.GRAPH, wakes_worker=False)
def copy_follows(progress: None, *, account_id: int, followee_ids: list[int]) -> None:
    """Copy these follows as they now are, and those of the jobs that wait behind this one."""
    locks.take_turn("graph")
    payloads = jobs.take_over(copy_follows, ROWS_AT_ONCE)
    if not (settings.GRAPH_URL and falkor.current_build()):
        falkor.forget_build()
        return  # The next build begins later than these changes, and so will hold them.
    pairs = {(each["account_id"], id) for each in payloads for id in each["followee_ids"]}
    pairs.update((account_id, id) for id in followee_ids)
    if _make_nodes(pairs):
        for batch in batched(pairs, PAIRS_AT_ONCE):
            falkor.replace_pairs(batch, present=follows_among(batch))


@outbox.handler("follows.rebuild_graph", Queue.GRAPH)
def rebuild(progress: tuple[str, int] | None) -> tuple[str, int] | None:
    """`progress` is the build's token, and the last follower id that is done."""
    locks.take_turn("graph")
    if not settings.GRAPH_URL:
        falkor.forget_build()
        return None
    if progress is None:
        return falkor.begin_build(), 0
    token, after = progress
    if falkor.current_build() != falkor.Build(token, ready=False):
        return None  # It was wiped, or a later rebuild has taken over.
    rest = Follow.objects.filter(follower_id__gt=after)
    end = rest.order_by("follower_id").values_list("follower_id", flat=True)[REBUILD_BATCH:].first()
    last = end or _highest_account_id()
    follows = list(rest.filter(follower_id__lte=last).values_list("follower_id", "followee_id"))
    if not _make_nodes(follows):
        return None
    falkor.replace_range(after, last, follows)
    if end:
        return token, last
    falkor.finish_build(token)
    return None


def _make_nodes(pairs: Collection[FollowKey]) -> bool:
    """If there would be too many, the build is forgotten, and SQL answers from then on."""
    highest_id = max(chain.from_iterable(pairs), default=0)
    if not _fits(highest_id):
        logger.warning("Account ids are too sparse for the graph database. SQL will answer.")
        falkor.forget_build()
        return False
    falkor.add_nodes(highest_id + 1 - falkor.node_count())
    return True


def _fits(highest_id: int) -> bool:
    return highest_id <= SPARE_NODES + 4 * sql.estimated_rows("account")


def _highest_account_id() -> int:
    return int(User.objects.aggregate(id=Max("pk", default=0))["id"])
