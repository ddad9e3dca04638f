"""Each is sent inside the write's transaction, and only when rows really changed."""

from typing import NamedTuple

from django.dispatch import Signal

# A follower's id, then the followee's.
Ends = tuple[int, int]


class Edge(NamedTuple):
    """A row of `Follow`, or of one of its two waiting tables."""

    id: int
    follower_id: int
    followee_id: int

    @property
    def ends(self) -> Ends:
        return self.follower_id, self.followee_id


# edges: the rows that entered `follow`. quiet: whether they are imported or only restored.
followed = Signal()

# edges: the rows that left `follow`, for good or for a suspension.
unfollowed = Signal()

# edges: the follows, dormant or not, that ended for good.
ties_ended = Signal()

# edges: the new requests. quiet: whether they are imported.
requested = Signal()

# follower_ids: a function that streams the ids of the accounts, here before the import, that it
# gave new follows. An import is too large to send its edges.
follows_imported = Signal()

# account_id, target_id: a block that is new, or is lifted.
blocked = Signal()
unblocked = Signal()
