"""Mastodon's notification policy, and the requests that it holds back: here, only messages."""

from typing import Annotated, Literal

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import MessagePolicy, User
from accounts.profiles.services import update_profile
from core.api.entities import Entity, Json, about
from core.api.views import ApiView, operation
from core.parameters import Ids, PageParameters, Parameters
from feeds.conversations import selectors, services
from feeds.conversations.entities import NotificationRequestEntity


def _policy(*choices: str, help_text: str) -> serializers.ChoiceField:
    refusal = format_lazy(_("This site takes only {choices} here."), choices=", ".join(choices))
    return serializers.ChoiceField(
        choices, required=False, error_messages={"invalid_choice": refusal}, help_text=help_text
    )


class Policy(Parameters):
    for_not_following = _policy(
        "accept",
        "drop",
        help_text="`drop` leaves out notifications from those whom I do not follow.",
    )
    for_not_followers = _policy("accept", help_text="Only `accept` is taken.")
    for_new_accounts = _policy("accept", help_text="Only `accept` is taken.")
    for_private_mentions = _policy(
        "accept",
        "filter",
        help_text="`filter` makes requests of messages from those whom I do not follow.",
    )
    for_limited_accounts = _policy("accept", help_text="Only `accept` is taken.")


class PolicySummaryEntity(Entity):
    """What waits for my review."""

    pending_requests_count: Annotated[int, about("Requests to talk, counted up to 40.")]
    pending_notifications_count: Annotated[
        int, about("Always the same as `pending_requests_count`.")
    ]


class NotificationPolicyEntity(Entity):
    """Whose notifications and messages get through to me."""

    for_not_following: Annotated[
        Literal["accept", "drop"], about("`drop` if I hear only from those whom I follow.")
    ]
    for_private_mentions: Annotated[
        Literal["accept", "filter"],
        about("`filter` if only my follows' or mutuals' messages skip the requests."),
    ]
    summary: Annotated[PolicySummaryEntity, about("How many requests wait.")]
    for_not_followers: Annotated[str, about("Always `accept`.")] = "accept"
    for_new_accounts: Annotated[str, about("Always `accept`.")] = "accept"
    for_limited_accounts: Annotated[str, about("Always `accept`.")] = "accept"


class NotificationPolicy(ApiView):
    @operation("read:notifications")
    def get(self, request: Request) -> NotificationPolicyEntity:
        """Whose notifications I get. Only messages are held back for review."""
        user, requests = User.objects.get(pk=self.user_id), selectors.request_count(self.user_id)
        return NotificationPolicyEntity(
            "drop" if user.hears_only_followed else "accept",
            "accept" if user.message_policy == MessagePolicy.EVERYONE else "filter",
            PolicySummaryEntity(requests, requests),
        )

    @operation("write:notifications", takes=Policy)
    def patch(self, request: Request) -> NotificationPolicyEntity:
        """Hear from everyone, or only from those whom I follow. Messages have their own choice."""
        changes: dict[str, object] = {}
        if choice := self.params.get("for_not_following"):
            changes["hears_only_followed"] = choice == "drop"
        shown = self.get(request).for_private_mentions
        if self.params.get("for_private_mentions", shown) != shown:  # `filter` can mean mutuals.
            is_open = shown == "filter"
            changes["message_policy"] = (
                MessagePolicy.EVERYONE if is_open else MessagePolicy.FOLLOWED
            )
        if changes:
            update_profile(account_id=self.user_id, **changes)
        return self.get(request)

    @operation("write:notifications", takes=Policy)
    def put(self, request: Request) -> NotificationPolicyEntity:
        """The same as PATCH."""
        return self.patch(request)


class Requests(ApiView):
    @operation("read:notifications", takes=PageParameters)
    def get(self, request: Request) -> list[NotificationRequestEntity]:
        """The conversations that wait for me to accept them, latest first."""
        page = selectors.conversations(self.user_id, self.cursor, requests=True)
        return self.paged(page, NotificationRequestEntity.of)


class RequestView(ApiView):
    def waiting(self, conversation_id: int) -> selectors.LoadedConversation:
        if (
            found := selectors.one_conversation(self.user_id, conversation_id)
        ).membership.is_request:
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
