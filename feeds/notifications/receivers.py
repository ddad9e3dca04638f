from collections.abc import Sequence

from django.dispatch import Signal, receiver

from accounts.signals import standing_changed
from feeds.models import OPEN, Post
from feeds.notifications import effects
from feeds.notifications.services import Kind, mark_undone, notify
from feeds.signals import liked, post_delivered, post_edited, post_published, posts_deleted, unliked
from follows.signals import Edge, followed, requested
from socialgraph.core import outbox


@receiver([followed, requested])
def tell_of_follows(
    *, signal: Signal, edges: Sequence[Edge], quiet: bool, **kwargs: object
) -> None:
    if not quiet:
        notify(Kind.FOLLOW if signal is followed else Kind.REQUEST, (edge.ends for edge in edges))


@receiver([post_published, post_edited])
def tell_addressees(*, post: Post, **kwargs: object) -> None:
    notify(Kind.MENTION, ((post.author_id, id) for id in effects.addressee_ids(post)), post.pk)


@receiver(post_published)
def tell_of_repost(*, post: Post, **kwargs: object) -> None:
    # Only of an open one, or the notification would give away what may be hidden.
    if post.original_id and post.visibility in OPEN:
        author_id = Post.objects.values_list("author_id", flat=True).get(pk=post.original_id)
        notify(Kind.REPOST, [(post.author_id, author_id)], post.original_id)


@receiver(post_delivered)
def tell_of_post(*, post_id: int, author_id: int, **kwargs: object) -> None:
    """Not in the post's own write, for which all other posts wait."""
    if effects.subscribers(author_id, limit=1):
        outbox.enqueue(effects.TELL_SUBSCRIBERS, post_id=post_id)


@receiver(posts_deleted)
def take_back_entries(*, posts: Sequence[Post], **kwargs: object) -> None:
    mark_undone(
        Kind.REPOST, [(post.author_id, post.original_id) for post in posts if post.original_id]
    )
    if originals := [post.pk for post in posts if not post.original_id]:
        outbox.enqueue(effects.FORGET_POSTS, post_ids=originals)


@receiver(liked)
def tell_of_like(*, account_id: int, post_id: int, author_id: int, **kwargs: object) -> None:
    notify(Kind.LIKE, [(account_id, author_id)], post_id)


@receiver(unliked)
def take_back_like(*, account_id: int, post_id: int, **kwargs: object) -> None:
    mark_undone(Kind.LIKE, [(account_id, post_id)])


@receiver(standing_changed)
def forget_if_deleted(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(effects.FORGET_ACCOUNT, account_id=account_id)
