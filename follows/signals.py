"""Each is sent inside the write's transaction, and only when rows really changed.

Their receivers run in this order: `follows/receivers.py`, `feeds/receivers.py`, and those in
`socialgraph`.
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


# keys: the two accounts of each follow, request, block, mute or note that came, went or changed.
# is_private: whether only the first of them may know.
relationships_changed = Signal()
# follows: the rows that entered `follow`. quiet: true for imported or restored ones, which
# bring no notification. Webhooks hear of them all the same, unless `import_edges` sends is_bulk.
followed = Signal()
# follows: the rows that left `follow`, and so no longer count. A suspension sends this too.
unfollowed = Signal()
# follows: the rows that were deleted, from any of the three tables.
follows_ended_for_good = Signal()
# follows: the new requests. quiet: as above.
requested = Signal()
# keys: the requests that were answered. approved: whether they are now follows.
requests_answered = Signal()
# An import has stored follows among the accounts that it made. They are too many to send.
follows_imported = Signal()
# An import has stored its last follow. Their ids may lie below those of follows made meanwhile.
import_finished = Signal()
# account_id, target_id: a block that is new, or is lifted.
blocked = Signal()
unblocked = Signal()
# owner_ids: those whose exclusive lists may now have other members.
exclusive_lists_changed = Signal()
