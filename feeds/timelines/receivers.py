from collections.abc import Callable, Iterable, Sequence

from django.dispatch import receiver

from feeds.models import Post
from feeds.signals import post_published, posts_deleted
from feeds.timelines import hot_posts, pull_list
from feeds.timelines.effects import FAN_OUT
from feeds.timelines.inboxes import Inbox
from follows.signals import Edge, followed, follows_imported, unfollowed
from socialgraph.core import outbox


@receiver(post_published)
def deliver(*, post: Post, **kwargs: object) -> None:
    hot_posts.RECENT.forget([post.author_id])
    pull_list.forget()
    outbox.enqueue(FAN_OUT, post_id=post.pk, author_id=post.author_id)


@receiver(posts_deleted)
def withdraw(*, posts: Sequence[Post], **kwargs: object) -> None:
    """Their ids stay in the inboxes, where the rules pass over them."""
    hot_posts.RECENT.forget(post.author_id for post in posts)
    pull_list.forget()


@receiver([followed, unfollowed])
def drop_inboxes(*, edges: Sequence[Edge], **kwargs: object) -> None:
    outbox.invalidate(Inbox(edge.follower_id).key for edge in edges)


@receiver(follows_imported)
def drop_imported_inboxes(*, follower_ids: Callable[[], Iterable[int]], **kwargs: object) -> None:
    outbox.invalidate_streamed(Inbox(id).key for id in follower_ids())
