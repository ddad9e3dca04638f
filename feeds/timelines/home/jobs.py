from accounts.models import UserStat
from core import outbox
from core.db.paging import Window
from core.models import Queue
from feeds.models import Post
from feeds.signals import post_pushed
from feeds.timelines.home import hot_posts, inboxes, pull_list
from follows.index.sets import Followers

# Claiming the job and storing its progress cost as much as a thousand pushes.
BATCH = 5_000


@outbox.handler("feeds.fan_out", Queue.FANOUT)
def fan_out(progress: int | None, *, post_id: int, author_id: int) -> int | None:
    """Push a post to the next batch of followers. `progress` is the last follow id that is done.

    A hot account's post is pushed only to itself. It too leaves the pull list only once the cache
    has it elsewhere, or a poll could pass over it on the way to a later post.
    """
    if not Post.objects.filter(pk=post_id).exists():
        return None
    if progress is None and UserStat.objects.filter(user_id=author_id, is_hot=True).exists():
        hot_posts.announce(author_id)
        inboxes.push(post_id, [author_id])
    else:
        batch = Followers(author_id).window(Window(BATCH, above=progress or 0, ascending=True))
        inboxes.push(post_id, [*batch.values(), *([] if progress else [author_id])])
        if len(batch) == BATCH:
            return max(batch)
    with outbox.atomic(author_id):
        Post.objects.filter(pk=post_id).update(awaits_push=False)
        pull_list.remove_pushed(post_id)
        post_pushed.send(Post, post_id=post_id, author_id=author_id)
    return None
