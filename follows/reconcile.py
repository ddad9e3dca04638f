from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from accounts.counts.reconcile import wrong_counts
from accounts.models import User
from core import outbox
from core.batches import batched
from core.differences import Difference
from core.outbox import jobs
from follows.index.sets import follows_among
from follows.models import AbstractFollow, Block, DormantFollow, Follow, FollowRequest
from follows.relations.jobs import apply_account_state, remove_contradictions
from follows.signals import FollowKey

PRESENT = User.State.PRESENT
# So many of a batch's contradictions are repaired in one run.
MOST = 1_000


def wrong_follow_counts(account_ids: Sequence[int]) -> Iterator[Difference]:
    yield from wrong_counts(account_ids, "followers", Follow, "followee_id")
    yield from wrong_counts(account_ids, "following", Follow, "follower_id")


def misplaced_follows(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Rows that an account's state rules out, as after raw SQL, and that no job will come to."""
    users = User.objects.filter(pk__in=account_ids)
    absent = list(users.exclude(state=PRESENT).values_list("pk", flat=True))
    dormant = DormantFollow.objects.filter(
        follower__in=account_ids, follower__state=PRESENT, followee__state=PRESENT
    )
    # A job at its other end may be on its way to a dormant follow.
    other_ends = set(dormant.values_list("followee", flat=True))
    misplaced: list[tuple[QuerySet[Any], str]] = [
        (Follow.objects.filter(follower__in=absent), "follower"),
        (Follow.objects.filter(followee__in=absent), "followee"),
        (FollowRequest.objects.filter(followee__in=users.filter(locked=False)), "followee"),
        (dormant.filter(followee__in=other_ends - jobs.awaited_among(other_ends)), "follower"),
    ]
    found = {
        id: rows.model._meta.db_table
        for rows, owner in misplaced
        for id in rows.values_list(owner, flat=True).distinct()
    }
    for id in found.keys() - jobs.awaited_among(found):
        repair = partial(outbox.enqueue, apply_account_state, account_id=id)
        yield Difference(
            id, f"relationships of {id}", f"its state rules out rows of {found[id]}", repair
        )


def contradictions(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Follows across a block, or in two tables at once. Each is sought from its rarer row."""
    blocks = Block.objects.filter(account__in=account_ids)
    requests = FollowRequest.objects.filter(follower__in=account_ids)
    dormant = DormantFollow.objects.filter(follower__in=account_ids)
    of_blockers = _with_follow_row(blocks, "target", "account", FollowRequest, DormantFollow)
    found = chain(
        _with_follow_row(blocks, "account", "target", FollowRequest, DormantFollow),
        (key[::-1] for key in of_blockers),
        _with_follow_row(requests, "follower", "followee", DormantFollow),
        _with_follow_row(dormant, "follower", "followee"),
    )
    for one, other in set(islice(found, MOST)):
        repair = partial(outbox.enqueue, remove_contradictions, account_ids=[one, other])
        yield Difference(one, f"pair {one} and {other}", "its rows contradict each other", repair)


def _with_follow_row(
    rows: QuerySet[Any], follower: str, followee: str, *tables: type[AbstractFollow]
) -> Iterator[FollowKey]:
    """Those of these pairs that are follows, or are in one of the other tables."""
    pairs = rows.values_list(follower, followee)
    for model in tables:
        follow = model.objects.filter(follower=OuterRef(follower), followee=OuterRef(followee))
        yield from pairs.filter(Exists(follow))[:MOST]
    for batch in batched(pairs.iterator(), MOST):  # `follow` is joined to no other table.
        yield from follows_among(batch)
