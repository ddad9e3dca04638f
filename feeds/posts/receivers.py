from collections import Counter
from collections.abc import Sequence

from django.dispatch import receiver

from accounts.counts import services as account_counts
from accounts.counts.services import Change
from accounts.signals import standing_changed
from feeds.models import Post
from feeds.posts import counts
from feeds.posts.settling import SETTLE, SETTLE_REPLIES
from feeds.signals import post_published, posts_deleted
from follows.signals import blocked, unblocked
from socialgraph.core import outbox


@receiver(post_published)
def raise_counts(*, post: Post, **kwargs: object) -> None:
    counts.add_to_targets([post], 1)
    account_counts.add([Change(post.author_id, posts=1, posted_at=post.created_at)])


@receiver(posts_deleted)
def lower_counts(*, posts: Sequence[Post], **kwargs: object) -> None:
    counts.add_to_targets([post for post in posts if post.is_counted], -1)
    lost = Counter(post.author_id for post in posts)
    account_counts.add([Change(id, posts=-number) for id, number in lost.items()])


@receiver(standing_changed)
def settle_posts(*, account_id: int, **kwargs: object) -> None:
    outbox.enqueue(SETTLE, account_id=account_id)


@receiver([blocked, unblocked])
def recount_replies(*, account_id: int, target_id: int, **kwargs: object) -> None:
    outbox.enqueue(SETTLE_REPLIES, account_id=target_id, answered_id=account_id)
