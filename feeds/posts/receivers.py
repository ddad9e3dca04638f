from collections.abc import Callable, Sequence
from functools import partial

from django.dispatch import receiver

from accounts.counts import services as counts
from accounts.signals import account_purging
from feeds.models import Post
from feeds.posts.services import delete_posts
from feeds.signals import post_published, posts_deleted

PURGE_BATCH = 1_000


@receiver(post_published)
def raise_post_count(*, post: Post, **kwargs: object) -> None:
    counts.add([counts.Change(post.author_id, posts=1, posted_at=post.created_at)])


@receiver(posts_deleted)
def lower_post_count(*, author_id: int, post_ids: Sequence[int], **kwargs: object) -> None:
    counts.add([counts.Change(author_id, posts=-len(post_ids))])


@receiver(account_purging)
def purge_posts(*, account_id: int, **kwargs: object) -> Callable[[], object] | None:
    ids = list(Post.objects.filter(author_id=account_id).values_list("id", flat=True)[:PURGE_BATCH])
    return partial(delete_posts, author_id=account_id, post_ids=ids) if ids else None
