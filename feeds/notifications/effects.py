from collections.abc import Sequence

from django.db.models import Q

from accounts.models import User
from accounts.standing import standings
from feeds.models import Notification, Post
from feeds.notifications.services import Kind, notify
from socialgraph.core import outbox, sql
from socialgraph.core.models import Queue

BATCH = 1_000
# Every post asks this, and the ORM takes several times as long to write it as PostgreSQL to run it.
_SUBSCRIBERS = """
    SELECT id, follower_id FROM follow WHERE followee_id = ANY(ARRAY[%s::bigint]) AND notifies
    AND id > %s ORDER BY followee_id, id LIMIT %s
"""


def addressee_ids(post: Post) -> set[int]:
    """Whom a post mentions or answers."""
    return {*post.mentions.values(), *filter(None, [post.parent_author_id])}


def subscribers(author_id: int, *, after: int = 0, limit: int = BATCH) -> dict[int, int]:
    """The followers who asked to hear of each post, by follow id."""
    return dict(sql.lookup(_SUBSCRIBERS, [author_id, after, limit]))


def tell_subscribers(cursor: int | None, *, post_id: int) -> int | None:
    """The cursor is the last follow id that is done."""
    post = Post.objects.filter(pk=post_id, original_id=None).first()
    if post is None or post.answers_another:
        return None
    batch = subscribers(post.author_id, after=cursor or 0)
    untold = set(batch.values()) - addressee_ids(post)
    notify(Kind.POST, ((post.author_id, id) for id in untold), post_id)
    return max(batch) if len(batch) == BATCH else None


def forget_posts(cursor: int | None, *, post_ids: Sequence[int]) -> int | None:
    return _delete_batch(cursor, Q(post_id__in=post_ids, post_id__gt=0))


def forget_account(cursor: int | None, *, account_id: int) -> int | None:
    if standings([account_id])[account_id].state != User.State.DELETED:
        return None
    return _delete_batch(cursor, Q(actor_id=account_id) | Q(recipient_id=account_id))


def _delete_batch(cursor: int | None, which: Q) -> int | None:
    ids = list(Notification.objects.filter(which).values_list("pk", flat=True)[:BATCH])
    Notification.objects.filter(pk__in=ids).delete()
    return (cursor or 0) + 1 if len(ids) == BATCH else None


TELL_SUBSCRIBERS = outbox.Handler("feeds.tell_subscribers", tell_subscribers, Queue.FANOUT)
FORGET_POSTS = outbox.Handler("feeds.forget_posts", forget_posts, head_start=2)
FORGET_ACCOUNT = outbox.Handler("feeds.forget_account", forget_account, head_start=2)
