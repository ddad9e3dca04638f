from datetime import datetime

from django.utils import timezone

from accounts.profiles.services import require_present
from follows.models import SELF_FOLLOW
from follows.relations import edges
from socialgraph.core import locks, outbox
from socialgraph.core.errors import NotFound


def follow(*, follower_id: int, followee_id: int, created_at: datetime | None = None) -> bool:
    """Begin a follow. A repeat changes nothing and returns false.

    Raises `NotFound` for a missing account and, as Mastodon does, for oneself.
    """
    if follower_id == followee_id:
        raise NotFound(SELF_FOLLOW)
    ends = (follower_id, followee_id)
    with outbox.atomic(follower_id):
        locks.acquire(shared=ends, pairs=[ends])
        require_present(ends)
        return bool(edges.insert(*ends, created_at or timezone.now()))


def unfollow(*, follower_id: int, followee_id: int) -> bool:
    """End a follow. A repeat changes nothing and returns false."""
    ends = (follower_id, followee_id)
    with outbox.atomic(follower_id):
        locks.acquire(shared=ends, pairs=[ends])
        return bool(edges.delete([ends]))
