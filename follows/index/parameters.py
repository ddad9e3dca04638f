from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from core.parameters import Parameters, Text
from follows.index.queries import Order


class ListQueryParameters(Parameters):
    q = Text(100, label=_("Search"), help_text="My lists: a part of a name.")
    status = serializers.ChoiceField(
        ["mutual", "following", "follower"],
        required=False,
        help_text="My lists: `following` picks those who do not follow back.",
    )
    order = serializers.ChoiceField(
        [order.value for order in Order],
        required=False,
        help_text="My lists: `last_post` puts the latest poster first, and `quietest` last.",
    )
