from typing import Literal, Self

from core.outbox.news import News
from feeds.models import Post
from feeds.posts.cache import CachedPost


class PostPublished(News, frozen=True):
    post_id: int


class PostEdited(News, frozen=True):
    post_id: int


class PostDeleted(News, frozen=True):
    remains: CachedPost
    """What it takes to judge who had it. Of its text, that is the hashtags of a public one."""

    @classmethod
    def of(cls, post: Post) -> Self:
        remains = CachedPost(
            post.pk,
            post.author_id,
            str(post.visibility),
            post.created_at,
            post.admits_addressees,
            post.place_in_day,
            parent_id=post.parent_id,
            parent_author_id=post.parent_author_id,
            original_id=post.original_id,
            topic_ids=tuple(post.topic_ids),
            is_relay=post.is_relay,
            mentions=post.mentions,
            tags=tuple(post.public_tags),
        )
        return cls(remains)


MessageEvent = Literal["conversation", "status.update", "delete"]


class MessageChanged(News, frozen=True):
    """For one member of its conversation."""

    account_id: int
    conversation_id: int
    message_id: int
    event: MessageEvent


class Notified(News, frozen=True):
    recipient_id: int
    notification_id: int


class UnreadChanged(News, frozen=True):
    """Notifications or messages were read, dismissed or taken back."""

    account_id: int


class FiltersChanged(News, frozen=True):
    account_id: int
