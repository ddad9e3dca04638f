"""All that a follow causes in this app, in order. Each runs inside the write's transaction."""

from collections import Counter
from collections.abc import Sequence

from django.dispatch import Signal, receiver

from accounts.counts import services as counts
from accounts.signals import account_state_changed
from core import outbox
from follows import signals
from follows.discovery import replication
from follows.index.updates import update_sets
from follows.lists.services import leave_lists
from follows.news import RelationshipChanged
from follows.relations.jobs import apply_account_state
from follows.relations.pairs import PAIRS, pair_of
from follows.signals import FollowRow


@receiver(signals.relationships_changed)
def forget_pairs_and_tell_streams(
    *, keys: Sequence[tuple[int, int]], is_private: bool, **kwargs: object
) -> None:
    PAIRS.forget(pair_of(*key) for key in keys)
    told = keys if is_private else [*keys, *(key[::-1] for key in keys)]
    outbox.spread(*(RelationshipChanged(*key) for key in told))


@receiver([signals.followed, signals.unfollowed])
def update_counts_and_copies(
    *, signal: Signal, follows: Sequence[FollowRow], **kwargs: object
) -> None:
    """Change both accounts' counts, and queue the updates of their sets and the graph database."""
    sign = 1 if signal is signals.followed else -1
    followers = Counter(row.followee_id for row in follows)
    following = Counter(row.follower_id for row in follows)
    changes = [
        counts.Change(id, followers=sign * followers[id], following=sign * following[id])
        for id in followers | following
    ]
    versions = counts.add(changes)
    update_sets(follows, versions, added=signal is signals.followed)
    replication.note_changes(row.key for row in follows)


@receiver(signals.follows_ended_for_good)
def take_off_lists(*, follows: Sequence[FollowRow], **kwargs: object) -> None:
    leave_lists([row.key for row in follows])


@receiver(signals.follows_imported)
def rebuild_graph(**kwargs: object) -> None:
    outbox.enqueue(replication.rebuild)


@receiver(account_state_changed)
def move_follows(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(apply_account_state, account_id=account_id)
