from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import ServiceAccount
from accounts.service_keys.api import ServiceView
from accounts.service_keys.selectors import EXTERNAL_ID, SCOPE, accounts_of
from follows.relations.api import FollowOptions
from follows.relations.services import follow
from socialgraph.core.api.formats import Json
from socialgraph.core.api.parameters import Limited, Parameters
from socialgraph.core.api.views import operation
from socialgraph.core.errors import NotFound, Refused

MAX_FOLLOWS = 1_000


class Tie(FollowOptions):
    follower = serializers.RegexField(f"^{EXTERNAL_ID}$", help_text="An external id.")
    followee = serializers.RegexField(f"^{EXTERNAL_ID}$", help_text="An external id.")


class Ties(Parameters):
    follows = Limited(child=Tie(), max_length=MAX_FOLLOWS)


class ResultSerializer(serializers.Serializer[Any]):
    follower = serializers.CharField()
    followee = serializers.CharField()
    result = serializers.ChoiceField(["done", "unchanged", "refused"])
    error = serializers.CharField(allow_null=True)


class ServiceFollows(ServiceView):
    @operation(SCOPE, needs_account=False, takes=Ties, gives=ResultSerializer(many=True))
    def post(self, request: Request) -> Response:
        """Write up to 1,000 follows between a key's accounts, each by itself and in order.

        As in an import, nobody is notified. A locked account's approval is taken as given.
        """
        ties = self.params["follows"]
        own = accounts_of(
            self.key_id, {tie[end] for tie in ties for end in ("follower", "followee")}
        )
        return Response([_result(own, **tie) for tie in ties])


def _result(own: dict[str, ServiceAccount], follower: str, followee: str, **options: Any) -> Json:
    ends = {"follower": follower, "followee": followee}
    try:
        if missing := [end for end, external_id in ends.items() if external_id not in own]:
            raise NotFound(_("%(field)s: this key has no such account.") % {"field": missing[0]})
        changed = follow(
            follower_id=own[follower].account_id,
            followee_id=own[followee].account_id,
            approved=True,
            rationed=False,
            quiet=True,
            **options,
        )
    except Refused as refusal:
        return ends | {"result": "refused", "error": str(refusal)}
    return ends | {"result": "done" if changed else "unchanged", "error": None}
