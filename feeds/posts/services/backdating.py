"""Posts that belong in the past: imported ones, and removed ones that are put back.

They are not pushed and notify nobody. Call these inside a write that holds their author's lock
exclusively, so that nobody begins to follow meanwhile, and the locks of the posts that they answer
or quote.
"""

from collections.abc import Sequence

from django.db.models import Count

from feeds.models import IS_MESSAGE, DeletedReply, Post
from feeds.posts.cache import POSTS
from feeds.posts.services import rows
from feeds.signals import messages_changed, posts_backdated


def put_in_place(posts: Sequence[Post]) -> None:
    """Store one author's posts, which have their ids, over the gaps that they may have left."""
    ids = [post.pk for post in posts]
    replies, quotes = _counted("parent_id", ids), _counted("quoted_id", ids)
    for post in posts:
        post.reply_count, post.quote_count = replies.get(post.pk, 0), quotes.get(post.pk, 0)
    DeletedReply.objects.filter(pk__in=ids).delete()
    rows.copy(posts)
    POSTS.forget(ids)
    if in_feeds := [post for post in posts if not post.is_message]:
        posts_backdated.send(Post, posts=in_feeds)
    if messages := [post for post in posts if post.is_message]:
        messages_changed.send(Post, posts=messages)


def _counted(pointer: str, post_ids: Sequence[int]) -> dict[int, int]:
    pointing = Post.objects.filter(**{f"{pointer}__in": post_ids}, is_counted=True)
    return dict(pointing.exclude(IS_MESSAGE).values_list(pointer).annotate(Count("pk")))
