from collections.abc import Sequence

from django.dispatch import receiver

from accounts.counts import services as counts
from accounts.signals import standing_changed
from feeds.models import Post
from feeds.posts.settling import SETTLE
from feeds.signals import post_published, posts_deleted
from socialgraph.core import outbox


@receiver(post_published)
def raise_post_count(*, post: Post, **kwargs: object) -> None:
    counts.add([counts.Change(post.author_id, posts=1, posted_at=post.created_at)])


@receiver(posts_deleted)
def lower_post_count(*, author_id: int, post_ids: Sequence[int], **kwargs: object) -> None:
    counts.add([counts.Change(author_id, posts=-len(post_ids))])


@receiver(standing_changed)
def settle_posts(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(SETTLE, account_id=account_id)
