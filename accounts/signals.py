"""Each is sent inside the write's transaction, which holds the account's lock exclusively."""

from django.dispatch import Signal

# account_id: its row changed.
account_changed = Signal()

# account_id: it was suspended, restored, deleted or unlocked. A receiver queues a job that brings
# its app's rows into line with whatever the account's state is when each batch runs.
standing_changed = Signal()
# account_id: it is deleted, though its rows go later.
account_deleted = Signal()

# moderator_id, account_ids, state: a moderator gave them that state, or found them in it.
moderated = Signal()
