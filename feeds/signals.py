"""Each is sent inside the write's transaction, and only when rows really changed."""

from django.dispatch import Signal

# post: the new row.
post_published = Signal()

# author_id, post_ids
posts_deleted = Signal()
