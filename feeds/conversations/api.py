from rest_framework.request import Request

from core.api.views import ApiView, operation
from core.parameters import PageParameters
from feeds.conversations import selectors, services
from feeds.conversations.entities import ConversationEntity


class ConversationView(ApiView):
    def conversation(self, conversation_id: int) -> ConversationEntity:
        found = selectors.one_conversation(self.user_id, conversation_id)
        return ConversationEntity.of(found, self.origin)


class Conversations(ApiView):
    default_limit = 20

    @operation("read:statuses", takes=PageParameters)
    def get(self, request: Request) -> list[ConversationEntity]:
        """My conversations, latest first, without requests. Page by the `Link` header."""
        return self.paged(selectors.conversations(self.user_id, self.cursor), ConversationEntity.of)


class ConversationDetail(ApiView):
    @operation("write:conversations")
    def delete(self, request: Request, conversation_id: int) -> None:
        """Take a conversation off my list, until its next message."""
        services.clear(account_id=self.user_id, conversation_id=conversation_id)


class Read(ConversationView):
    @operation("write:conversations")
    def post(self, request: Request, conversation_id: int) -> ConversationEntity:
        """Mark it as read."""
        services.mark_read(account_id=self.user_id, conversation_id=conversation_id)
        return self.conversation(conversation_id)


class Unread(ConversationView):
    @operation("write:conversations")
    def post(self, request: Request, conversation_id: int) -> ConversationEntity:
        """Mark its last message as unread."""
        services.mark_unread(account_id=self.user_id, conversation_id=conversation_id)
        return self.conversation(conversation_id)
