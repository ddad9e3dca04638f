from django.utils.translation import gettext_lazy
from rest_framework import serializers

from core.api.account_ids import AccountIds
from core.parameters import Flag, Parameters, Text
from follows.models import MAX_TITLE_LENGTH, FollowList
from follows.relations.services import MAX_AT_ONCE


class ListChanges(Parameters):
    title = Text(
        MAX_TITLE_LENGTH, allow_blank=False, label=gettext_lazy("Title"), help_text="Only I see it."
    )
    replies_policy = serializers.ChoiceField(
        FollowList.Replies.values,
        required=False,
        help_text="Show replies to anyone I follow, to members (for a new list), or to neither.",
    )
    exclusive = Flag(
        source="is_exclusive", required=False, help_text="Keep its members' posts out of home."
    )


class NewList(ListChanges):
    title = Text(
        MAX_TITLE_LENGTH, required=True, label=gettext_lazy("Title"), help_text="Only I see it."
    )


class MemberIds(Parameters):
    account_ids = AccountIds(
        max_length=MAX_AT_ONCE, help_text="To be added, they must be accounts that I follow."
    )
