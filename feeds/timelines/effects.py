from feeds.models import Post
from feeds.signals import post_delivered
from feeds.timelines import hot_posts, inboxes, pull_list
from follows.index.sets import Followers
from socialgraph.core import outbox, sql
from socialgraph.core.models import Queue
from socialgraph.core.paging import Window

# Claiming the job and storing its cursor cost as much as a thousand pushes.
BATCH = 5_000
_IS_HOT = "SELECT true FROM user_stat WHERE user_id = %s AND is_hot"


def fan_out(cursor: int | None, *, post_id: int, author_id: int) -> int | None:
    """Push a post to the next batch of followers. The cursor is the last follow id that is done.

    A hot account's post is pushed to nobody. It too leaves the pull list only once the cache has it
    elsewhere, or a poll could pass over it on the way to a later post.
    """
    if not sql.lookup("SELECT true FROM post WHERE id = %s", [post_id]):
        return None
    if cursor is None and sql.lookup(_IS_HOT, [author_id]):
        hot_posts.announce(author_id)
    else:
        batch = Followers(author_id).window(Window(BATCH, above=cursor or 0, ascending=True))
        inboxes.push(post_id, [*batch.values(), *([] if cursor else [author_id])])
        if len(batch) == BATCH:
            return max(batch)
    with outbox.atomic(author_id):
        # The ORM takes longer to write this than PostgreSQL to run it.
        sql.lookup("UPDATE post SET awaits_push = false WHERE id = %s", [post_id])
        pull_list.forget()
        post_delivered.send(Post, post_id=post_id, author_id=author_id)
    return None


FAN_OUT = outbox.Handler("feeds.fan_out", fan_out, Queue.FANOUT)
