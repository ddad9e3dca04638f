from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.selectors import account_by_id
from feeds.insights.audience import MAX_ACCOUNTS, audience_of
from feeds.insights.selectors import insights_of
from socialgraph.core.api.parameters import Ids, Parameters
from socialgraph.core.api.views import ApiView, operation


class AudienceParameters(Parameters):
    id = Ids(max_length=MAX_ACCOUNTS, allow_empty=False, help_text="Also spelled `id[]`.")


class AudienceSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    approximate = serializers.BooleanField()
    complete = serializers.BooleanField(help_text="If not, `count` is too low. Ask again shortly.")
    account_ids = serializers.ListField(
        child=serializers.CharField(), help_text="Those counted: none that hides its lists from me."
    )


class Audience(ApiView):
    @operation("read:accounts", takes=AudienceParameters, gives=AudienceSerializer)
    def get(self, request: Request) -> Response:
        """About how many distinct followers up to 20 accounts have together."""
        audience = audience_of(self.user_id, self.params["id"])
        return Response(
            {
                "count": audience.size,
                "approximate": True,
                "complete": audience.is_complete,
                "account_ids": [str(account.id) for account in audience.accounts],
            }
        )


class DaySerializer(serializers.Serializer[Any]):
    day = serializers.DateField()
    followers = serializers.IntegerField()
    views = serializers.IntegerField()


class InsightsSerializer(serializers.Serializer[Any]):
    days = DaySerializer(many=True)
    viewers_this_week = serializers.IntegerField(allow_null=True)
    approximate = serializers.ListField(child=serializers.CharField())


class OwnInsights(ApiView):
    @operation("read:accounts", gives=InsightsSerializer)
    def get(self, request: Request) -> Response:
        """My followers and views on each of 30 UTC days, and my distinct viewers this week."""
        insights = insights_of(account_by_id(self.user_id))
        days = [{"day": d.date, "followers": d.followers, "views": d.views} for d in insights.days]
        return Response(
            {
                "days": days,
                "viewers_this_week": insights.viewers_this_week,
                "approximate": ["views", "viewers_this_week"],
            }
        )
