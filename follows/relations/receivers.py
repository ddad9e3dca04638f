from collections import Counter
from collections.abc import Sequence

from django.dispatch import Signal, receiver

from accounts.counts import services as counts
from accounts.signals import standing_changed
from follows.index import effects as index
from follows.relations.settling import SETTLE
from follows.signals import Edge, followed, unfollowed
from socialgraph.core import outbox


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


@receiver(standing_changed)
def settle_relationships(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(SETTLE, account_id=account_id)
