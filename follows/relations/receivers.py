from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from django.dispatch import Signal, receiver

from accounts.counts import services as counts
from accounts.signals import account_purging
from follows.index import effects as index
from follows.models import Follow
from follows.relations import edges as edge_rows
from follows.relations.pairs import PAIRS, Pair
from follows.signals import Edge, followed, unfollowed
from socialgraph.core import locks

PURGE_BATCH = 500


@receiver([followed, unfollowed])
def update_counts_and_index(*, signal: Signal, edges: Sequence[Edge], **kwargs: object) -> None:
    sign = 1 if signal is followed else -1
    followers = Counter(edge.followee_id for edge in edges)
    following = Counter(edge.follower_id for edge in edges)
    changes = [
        counts.Change(id, followers=sign * followers[id], following=sign * following[id])
        for id in followers | following
    ]
    index.update(edges, counts.add(changes), added=signal is followed)


@receiver([followed, unfollowed])
def forget_pairs(*, edges: Sequence[Edge], **kwargs: object) -> None:
    PAIRS.forget(Pair.of(edge.follower_id, edge.followee_id) for edge in edges)


@receiver(account_purging)
def purge_follows(*, account_id: int, **kwargs: object) -> Callable[[], None] | None:
    rows = Follow.objects.values_list("follower_id", "followee_id")
    ends = [
        *rows.filter(follower_id=account_id)[:PURGE_BATCH],
        *rows.filter(followee_id=account_id)[:PURGE_BATCH],
    ]

    def remove_batch() -> None:
        locks.acquire(exclusive=[account_id], shared=chain(*ends))
        edge_rows.delete(ends)

    return remove_batch if ends else None
