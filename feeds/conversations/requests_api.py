"""Mastodon's notification requests. Here only messages are held back as requests."""

from rest_framework.request import Request

from core.api.entities import Json
from core.api.views import ApiView, operation
from core.parameters import Ids, PageParameters, Parameters
from feeds.conversations import selectors, services
from feeds.conversations.entities import NotificationRequestEntity


class Requests(ApiView):
    @operation("read:notifications", takes=PageParameters)
    def get(self, request: Request) -> list[NotificationRequestEntity]:
        """The conversations that wait for me to accept them, latest first."""
        page = selectors.conversations(self.user_id, self.cursor, requests=True)
        return self.paged(page, NotificationRequestEntity.of)


class RequestView(ApiView):
    def waiting(self, conversation_id: int) -> selectors.LoadedConversation:
        found = selectors.one_conversation(self.user_id, conversation_id)
        if found.membership.is_request:
            return found
        raise selectors.no_such_conversation()


class RequestDetail(RequestView):
    @operation("read:notifications")
    def get(self, request: Request, conversation_id: int) -> NotificationRequestEntity:
        """One of them."""
        return NotificationRequestEntity.of(self.waiting(conversation_id), self.origin)


class AcceptRequest(RequestView):
    @operation("write:notifications")
    def post(self, request: Request, conversation_id: int) -> None:
        """Accept a request. Its sender is not told."""
        services.accept(account_id=self.user_id, conversation_id=self.waiting(conversation_id).id)


class DismissRequest(RequestView):
    @operation("write:notifications")
    def post(self, request: Request, conversation_id: int) -> None:
        """Delete a request. Its sender is not told."""
        services.clear(account_id=self.user_id, conversation_id=self.waiting(conversation_id).id)


class RequestIds(Parameters):
    id = Ids(max_length=80, default=list, help_text="The requests' ids. Also spelled `id[]`.")


class AcceptSeveral(RequestView):
    @operation("write:notifications", takes=RequestIds)
    def post(self, request: Request) -> None:
        """Accept several requests."""
        for found in list(map(self.waiting, self.params["id"])):
            services.accept(account_id=self.user_id, conversation_id=found.id)


class DismissSeveral(RequestView):
    @operation("write:notifications", takes=RequestIds)
    def post(self, request: Request) -> None:
        """Delete several requests."""
        for found in list(map(self.waiting, self.params["id"])):
            services.clear(account_id=self.user_id, conversation_id=found.id)


class Merged(ApiView):
    @operation("read:notifications")
    def get(self, request: Request) -> Json:
        """Always true: a request is among my conversations as soon as it is accepted."""
        return {"merged": True}
