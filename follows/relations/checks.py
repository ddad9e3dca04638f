from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.counts.checks import wrong_counts
from accounts.models import User
from follows.models import Block, DormantFollow, Follow, FollowRequest, Tie
from follows.relations.settling import SETTLE, UNTANGLE
from follows.relations.ties import TABLES
from socialgraph.core import outbox
from socialgraph.core.differences import Difference
from socialgraph.core.outbox import jobs

PRESENT = User.State.PRESENT
# So many of a batch's contradictions are repaired in one run.
MOST = 1_000


def wrong_follow_counts(account_ids: Sequence[int]) -> Iterator[Difference]:
    yield from wrong_counts(account_ids, "followers", Follow, "followee_id")
    yield from wrong_counts(account_ids, "following", Follow, "follower_id")


def unsettled_accounts(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Rows that an account's state rules out, as after raw SQL, and that no job will come to."""
    users = User.objects.filter(pk__in=account_ids)
    absent = list(users.exclude(state=PRESENT).values_list("pk", flat=True))
    both_present = {"follower__state": PRESENT, "followee__state": PRESENT}
    misplaced: list[tuple[QuerySet[Any], str]] = [
        (Follow.objects.filter(follower__in=absent), "follower"),
        (Follow.objects.filter(followee__in=absent), "followee"),
        (FollowRequest.objects.filter(followee__in=users.filter(locked=False)), "followee"),
        # A job at its other end may be on its way to a dormant follow.
        (
            DormantFollow.objects.filter(follower__in=account_ids, **both_present).exclude(
                Exists(jobs.waiting().filter(account_id=OuterRef("followee")))
            ),
            "follower",
        ),
    ]
    found = {
        id: rows.model._meta.db_table
        for rows, owner in misplaced
        for id in rows.exclude(Exists(jobs.waiting().filter(account_id=OuterRef(owner))))
        .values_list(owner, flat=True)
        .distinct()
    }
    for id, table in found.items():
        repair = partial(outbox.enqueue, SETTLE, account_id=id)
        yield Difference(
            id, f"relationships of {id}", f"its state rules out rows of {table}", repair
        )


def contradictions(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Ties across a block, and ties that are in two tables. Each is sought from its rarer row."""
    blocks = Block.objects.filter(account__in=account_ids)
    found = set(
        blocks.filter(_is_tied("account", "target")).values_list("account", "target")[:MOST]
    )
    found.update(
        blocks.filter(_is_tied("target", "account")).values_list("account", "target")[:MOST]
    )
    for model, others in ((FollowRequest, (Follow, DormantFollow)), (DormantFollow, (Follow,))):
        rows = model.objects.filter(
            _is_tied("follower", "followee", others), follower__in=account_ids
        )
        found.update(rows.values_list("follower", "followee")[:MOST])
    for one, other in found:
        repair = partial(outbox.enqueue, UNTANGLE, ends=[one, other])
        yield Difference(one, f"pair {one} and {other}", "its rows contradict each other", repair)


def _is_tied(follower: str, followee: str, tables: Sequence[type[Tie]] = TABLES) -> Q:
    ends = {"follower": OuterRef(follower), "followee": OuterRef(followee)}
    return Q(*(Exists(model._default_manager.filter(**ends)) for model in tables), _connector=Q.OR)
