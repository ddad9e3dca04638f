from feeds.timelines import inboxes, pull_list
from follows.index.sets import Followers
from socialgraph.core import outbox, sql
from socialgraph.core.models import Queue
from socialgraph.core.paging import Window

# Claiming the job and storing its cursor cost as much as a thousand pushes.
BATCH = 5_000


def fan_out(cursor: int | None, *, post_id: int, author_id: int) -> int | None:
    """Push a post to the next batch of followers. The cursor is the last follow id that is done."""
    if not sql.lookup("SELECT true FROM post WHERE id = %s", [post_id]):
        return None
    batch = Followers(author_id).window(Window(BATCH, above=cursor or 0, ascending=True))
    inboxes.push(post_id, [*batch.values(), *([] if cursor else [author_id])])
    if len(batch) == BATCH:
        return max(batch)
    with outbox.atomic(author_id):
        # The ORM takes longer to write this than PostgreSQL to run it.
        sql.lookup("UPDATE post SET awaits_push = false WHERE id = %s", [post_id])
        pull_list.forget()
    return None


FAN_OUT = outbox.Handler("feeds.fan_out", fan_out, Queue.FANOUT)
