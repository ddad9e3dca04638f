"""Mastodon's Conversation, and its NotificationRequest, which here is a request to talk."""

from typing import Self

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, Timestamp
from core.api.origins import Origin
from core.text.times import timestamp
from feeds.conversations.selectors import LoadedConversation
from feeds.posts.entities import StatusEntity


class ConversationEntity(Entity):
    id: str
    unread: bool
    accounts: list[AccountEntity]
    last_status: StatusEntity | None

    @classmethod
    def of(cls, conversation: LoadedConversation, origin: Origin) -> Self:
        last = conversation.last
        own = (
            [last.author] if last else []
        )  # Apps expect one, even when all the others are deleted.
        accounts = [other.account for other in conversation.others] or own
        return cls(
            str(conversation.id),
            bool(conversation.unread),
            [AccountEntity.of(account, origin) for account in accounts],
            StatusEntity.of(last, origin) if last else None,
        )


class NotificationRequestEntity(Entity):
    id: str
    created_at: Timestamp
    updated_at: Timestamp
    account: AccountEntity
    notifications_count: str
    last_status: StatusEntity

    @classmethod
    def of(cls, request: LoadedConversation, origin: Origin) -> Self:
        assert request.last
        waiting = request.unread or [request.last]
        return cls(
            str(request.id),
            timestamp(waiting[-1].row.created_at),
            timestamp(request.last.row.created_at),
            AccountEntity.of(request.last.author, origin),
            str(len(waiting)),
            StatusEntity.of(request.last, origin),
        )
