"""Each is sent inside the write's transaction, and only when rows really changed."""

from typing import NamedTuple

from django.dispatch import Signal


class Edge(NamedTuple):
    """A row of `Follow`."""

    id: int
    follower_id: int
    followee_id: int


# edges: the follows that began.
followed = Signal()

# edges: the follows that ended.
unfollowed = Signal()

# follower_ids: a function that streams the ids of the accounts, here before the import, that it
# gave new follows. An import is too large to send its edges.
follows_imported = Signal()
