from collections.abc import Sequence

from django.db.models import Q

from accounts.models import User
from accounts.states import account_states
from core import outbox
from core.db.paging import Window
from core.models import Queue
from feeds.models import Notification, Post
from feeds.notifications.services import BATCH, Kind, notify
from follows.models import Follow


def subscribers(author_id: int, *, after: int = 0, limit: int = BATCH) -> dict[int, int]:
    """The followers who asked to hear of each post, by follow id."""
    window = Window(limit, above=after, ascending=True)
    return window.of_rows(
        Follow.objects.filter(notifies=True), "follower_id", followee_id=author_id
    )


@outbox.handler("feeds.tell_subscribers", Queue.FANOUT)
def tell_subscribers(progress: int | None, *, post_id: int) -> int | None:
    """`progress` is the last follow id that is done."""
    if (pushed := Post.objects.filter(pk=post_id).first()) is None or pushed.answers_another:
        return None
    post = Post.objects.filter(pk=pushed.original_id or 0).first() if pushed.is_relay else pushed
    if post is None or post.original_id:
        return None
    batch = subscribers(pushed.author_id, after=progress or 0)
    untold = set(batch.values()) - post.addressee_ids
    with outbox.atomic(post.author_id):
        notify(Kind.POST, ((post.author_id, id) for id in untold), post.pk)
    return max(batch) if len(batch) == BATCH else None


@outbox.handler("feeds.forget_posts", inline_batches=2)
def forget_posts(progress: int | None, *, post_ids: Sequence[int]) -> int | None:
    return _delete_batch(Q(post_id__in=post_ids, post_id__gt=0))


@outbox.handler("feeds.forget_account", inline_batches=2)
def forget_account(progress: int | None, *, account_id: int) -> int | None:
    if account_states([account_id])[account_id].state != User.State.DELETED:
        return None
    return _delete_batch(Q(actor_id=account_id) | Q(recipient_id=account_id))


def _delete_batch(which: Q) -> int | None:
    ids = list(Notification.objects.filter(which).values_list("pk", flat=True)[:BATCH])
    Notification.objects.filter(pk__in=ids).delete()
    return outbox.AGAIN if len(ids) == BATCH else None
