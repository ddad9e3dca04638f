"""Mastodon's notification policy, of which "private mentions" are messages."""

from typing import Literal

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import MessagePolicy, User
from accounts.profiles.services import update_profile
from core.api.entities import Entity
from core.api.views import ApiView, operation
from core.parameters import Parameters
from feeds.conversations.selectors import request_count


def _policy(*choices: str) -> serializers.ChoiceField:
    refusal = format_lazy(_("This site takes only {choices} here."), choices=", ".join(choices))
    return serializers.ChoiceField(
        choices, required=False, error_messages={"invalid_choice": refusal}
    )


class Policy(Parameters):
    for_not_following = _policy("accept", "drop")
    for_not_followers = _policy("accept")
    for_new_accounts = _policy("accept")
    for_private_mentions = _policy("accept", "filter")
    for_limited_accounts = _policy("accept")


class PolicySummaryEntity(Entity):
    pending_requests_count: int
    pending_notifications_count: int


class NotificationPolicyEntity(Entity):
    for_not_following: Literal["accept", "drop"]
    for_private_mentions: Literal["accept", "filter"]
    summary: PolicySummaryEntity
    for_not_followers: str = "accept"
    for_new_accounts: str = "accept"
    for_limited_accounts: str = "accept"


class NotificationPolicy(ApiView):
    @operation("read:notifications")
    def get(self, request: Request) -> NotificationPolicyEntity:
        """Whose notifications I get. Only messages are held back for review."""
        user, requests = User.objects.get(pk=self.user_id), request_count(self.user_id)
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
