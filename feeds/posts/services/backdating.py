"""Posts that belong in the past: loaded or imported ones, and removed ones that are put back.

They are not pushed and notify nobody. Call these inside a write that holds the locks of their
authors and topics exclusively, so that nobody begins to follow meanwhile, and the locks of the
posts that they answer or quote.
"""

from collections.abc import Sequence

from django.db.models import Count

from feeds.models import IS_MESSAGE, DeletedReply, Post
from feeds.posts.cache import POSTS
from feeds.posts.services import rows
from feeds.posts.services.ids import take_past
from feeds.signals import messages_changed, posts_backdated


def insert(posts: Sequence[Post], *, above: int = 0) -> None:
    """Store new posts, oldest first and each before its relays, with ids above `above`."""
    rows.tally(posts)
    rows.give_ids(posts, take_past([post.created_at for post in posts], above=above))
    _store(posts)


def put_in_place(posts: Sequence[Post]) -> None:
    """Store posts that have their ids, over the gaps that they may have left."""
    ids = [post.pk for post in posts]
    replies, quotes = _counted("parent_id", ids), _counted("quoted_id", ids)
    for post in posts:
        post.reply_count, post.quote_count = replies.get(post.pk, 0), quotes.get(post.pk, 0)
    DeletedReply.objects.filter(pk__in=ids).delete()
    _store(posts)


def _store(posts: Sequence[Post]) -> None:
    rows.copy(posts)
    POSTS.forget(post.pk for post in posts)
    if in_feeds := [post for post in posts if not post.is_message]:
        posts_backdated.send(Post, posts=in_feeds)
    if messages := [post for post in posts if post.is_message]:
        messages_changed.send(Post, posts=messages)


def _counted(pointer: str, post_ids: Sequence[int]) -> dict[int, int]:
    pointing = Post.objects.filter(**{f"{pointer}__in": post_ids}, is_counted=True)
    return dict(pointing.exclude(IS_MESSAGE).values_list(pointer).annotate(Count("pk")))
