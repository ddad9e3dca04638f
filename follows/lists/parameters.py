from django.utils.translation import gettext_lazy
from rest_framework import serializers

from core.api.account_ids import AccountIds
from core.parameters import Flag, Parameters, Text
from follows.models import MAX_TITLE_LENGTH, FollowList
from follows.relations.services import MAX_AT_ONCE


class ListChanges(Parameters):
    title = Text(MAX_TITLE_LENGTH, allow_blank=False, label=gettext_lazy("Title"))
    replies_policy = serializers.ChoiceField(FollowList.Replies.values, required=False)
    exclusive = Flag(
        source="is_exclusive", required=False, help_text="Keep its members' posts out of home."
    )


class NewList(ListChanges):
    title = Text(MAX_TITLE_LENGTH, required=True, label=gettext_lazy("Title"))


class MemberIds(Parameters):
    account_ids = AccountIds(max_length=MAX_AT_ONCE)
