"""Each is sent inside the write's transaction, which holds the account's lock exclusively."""

from django.dispatch import Signal

# account_id: its row changed.
account_changed = Signal()

# account_id: it was suspended, restored, deleted or unlocked. A receiver queues a job that brings
# its app's rows into line with whatever the account's state is when each batch runs.
account_state_changed = Signal()
# account_id: it is deleted, though its rows go later.
account_deleted = Signal()

# account_ids: their counts changed. They need only be locked as shared.
counts_changed = Signal()
