"""Posts that belong in the past: imported ones, and removed ones that are put back.

They are not pushed and notify nobody. Call these inside a write that holds their author's lock
exclusively, so that nobody begins to follow meanwhile, and the locks of the posts that they answer.
"""

from collections.abc import Sequence

from django.db.models import Count

from feeds.models import DeletedReply, Post
from feeds.posts.cache import POSTS
from feeds.posts.services import rows
from feeds.signals import posts_backdated


def put_in_place(posts: Sequence[Post]) -> None:
    """Store one author's posts, which have their ids, over the gaps that they may have left."""
    if not posts:
        return
    ids = [post.pk for post in posts]
    replies = Post.objects.filter(parent_id__in=ids, is_counted=True).values_list("parent_id")
    reply_counts = dict(replies.annotate(Count("pk")))
    for post in posts:
        post.reply_count = reply_counts.get(post.pk, 0)
    DeletedReply.objects.filter(pk__in=ids).delete()
    rows.copy(posts)
    POSTS.forget(ids)
    posts_backdated.send(Post, posts=posts)
