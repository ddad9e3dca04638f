"""Each is sent inside the write's transaction, and only when rows really changed."""

from django.dispatch import Signal

# post: the new row, which may be a reply or a repost. relays: its topics' new rows.
# previous_id: the highest id before theirs.
post_published = Signal()

# post_id, author_id: it has left the pull list. It is sent by a worker, and may be sent again.
post_pushed = Signal()

# post: the row as it now is. before: the row as it was.
post_edited = Signal()

# posts: the rows as they were.
posts_deleted = Signal()

# post_ids, topic_id: they were taken out of it, or it is being deleted. Some may be gone too.
posts_left_topic = Signal()

# account_id, post_id, author_id: whose post it is.
liked = Signal()

# account_id, post_id
unliked = Signal()

# posts: new rows, which stand below the newest and are not pushed.
posts_backdated = Signal()

# kind, notifications: for each new one, its recipient's id and its own. Nobody has judged them yet.
notified = Signal()

# posts: the rows as they were, with what they quoted. None is a message.
quotes_revoked = Signal()

# author_id: a scheduled post was due, and was refused.
scheduled_post_failed = Signal()

# A message sends these, and none of those about posts.

# post: the new row. A receiver may refuse it.
message_sent = Signal()

# posts: the rows as they now are, after an edit or after they were put back.
messages_changed = Signal()

# posts: the rows as they were.
messages_deleted = Signal()
