"""Each is sent inside the write's transaction."""

from django.dispatch import Signal

# account_id: its row was saved, or it was deleted.
account_changed = Signal()

# account_id: it is deleted, and what it owns must go. A receiver that still holds something returns
# a function that removes one batch. One of them is called in each transaction, and takes its locks.
account_purging = Signal()
