"""Mastodon's notification policy: whose notifications and messages get through."""

from typing import Annotated, Literal

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import MessagePolicy, User
from accounts.profiles.services import update_profile
from core.api.entities import Entity, about
from core.api.views import ApiView, operation
from core.parameters import Parameters
from feeds.conversations import selectors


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
