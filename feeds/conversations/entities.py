"""Mastodon's Conversation, and its NotificationRequest, which here is a request to talk."""

from typing import Annotated, Self

from accounts.profiles.entities import AccountEntity
from core.api.entities import Entity, Timestamp, about
from core.api.origins import Origin
from core.text.times import timestamp
from feeds.conversations.selectors import LoadedConversation
from feeds.posts.entities import StatusEntity


class ConversationEntity(Entity):
    """The messages among one set of accounts."""

    id: Annotated[str, about("The same for all its members. It is no cursor.")]
    unread: Annotated[bool, about("Whether it has a message that I have not read.")]
    accounts: Annotated[
        list[AccountEntity], about("The others in it or, if all are deleted, its last author.")
    ]
    last_status: Annotated[StatusEntity | None, about("The latest message that I can see, if any.")]

    @classmethod
    def of(cls, conversation: LoadedConversation, origin: Origin) -> Self:
        last = conversation.last
        # Apps expect an account, even when all the others are deleted.
        own = [last.author] if last else []
        accounts = [other.account for other in conversation.others] or own
        return cls(
            str(conversation.id),
            bool(conversation.unread),
            [AccountEntity.of(account, origin) for account in accounts],
            StatusEntity.of(last, origin) if last else None,
        )


class NotificationRequestEntity(Entity):
    """A conversation that waits for me to accept it."""

    id: Annotated[str, about("The conversation's id.")]
    created_at: Annotated[Timestamp, about("When the first of the counted messages was sent.")]
    updated_at: Annotated[Timestamp, about("When the latest message was sent.")]
    account: Annotated[AccountEntity, about("Who sent the latest message.")]
    notifications_count: Annotated[str, about("How many messages wait, from 1 to 21, as a string.")]
    last_status: Annotated[StatusEntity, about("The latest message.")]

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
