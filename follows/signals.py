"""Each is sent inside the write's transaction, and only when rows really changed.

`follows/receivers.py` has what they cause in this app, and `feeds/receivers.py` in that.
"""

from typing import NamedTuple

from django.dispatch import Signal

FollowKey = tuple[int, int]
"""A follower's id, then the followee's."""


class FollowRow(NamedTuple):
    """A row of `Follow`, `FollowRequest` or `DormantFollow`."""

    id: int
    follower_id: int
    followee_id: int

    @property
    def key(self) -> FollowKey:
        return self.follower_id, self.followee_id


# keys: the two accounts of each follow, request, block or mute that came, went or changed.
relationships_changed = Signal()
# follows: the rows that entered `follow`. quiet: whether they are imported or only restored.
followed = Signal()
# follows: the rows that left `follow`, for good or for a suspension.
unfollowed = Signal()
# follows: those, dormant or not, that ended for good.
follows_ended = Signal()
# follows: the new requests. quiet: whether they are imported.
requested = Signal()
# follower_ids: a function that streams the ids of the accounts, here before the import, that it
# gave new follows. An import is too large to send its rows.
follows_imported = Signal()
# account_id, target_id: a block that is new, or is lifted.
blocked = Signal()
unblocked = Signal()
