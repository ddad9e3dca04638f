"""Loads posts in bulk, on a site that may be live."""

from collections import Counter
from collections.abc import Iterable, Sequence

from accounts.counts import services as counts
from accounts.models import User
from core import outbox
from core.batches import batched
from core.db import locks, sql
from feeds.models import Post
from feeds.posts.cache import POSTS
from feeds.posts.services import ids, rows
from feeds.timelines.home import pull_list
from feeds.timelines.home.hot_posts import RECENT
from feeds.timelines.home.inboxes import Inbox

BATCH = 5_000


def store_posts(posts: Iterable[Post]) -> None:
    """Store plain posts, oldest first, all or nothing. None is pushed: every inbox is rebuilt."""
    with outbox.atomic(outbox.SITE):
        locks.acquire(exclusive=range(locks.STRIPES))
        for batch in batched(posts, BATCH):
            _store(batch)
        pull_list.forget()
        readers = User.objects.values_list("id", flat=True).iterator()
        outbox.invalidate_streamed(Inbox(id).key for id in readers)
    sql.execute("ANALYZE post")


def _store(posts: Sequence[Post]) -> None:
    rows.tally(posts)
    rows.give_ids(posts, ids.take([post.created_at for post in posts])[1])
    rows.copy(posts)
    outbox.invalidate_streamed(POSTS.key(post.pk) for post in posts)
    written = Counter(post.author_id for post in posts)
    RECENT.forget(written)
    latest = {post.author_id: post.created_at for post in posts}
    counts.add([counts.Change(id, posts=n, posted_at=latest[id]) for id, n in written.items()])
