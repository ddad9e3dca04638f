from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from follows.relations.api import ACCOUNT_LIST, AccountListView, RelationshipView
from follows.relations.entities import ListedAccountSerializer, RelationshipSerializer
from follows.relations.selectors import Relationship
from follows.restrictions import selectors, services
from socialgraph.core.api.formats import Json, timestamp
from socialgraph.core.api.parameters import Flag, PageParameters, Parameters
from socialgraph.core.api.views import operation

LONGEST_MUTE_SECONDS = 10 * 365 * 24 * 60 * 60


class Block(RelationshipView):
    @operation("write:blocks", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Block an account, which ends the follows and requests both ways."""
        services.block(account_id=self.user_id, target_id=account_id)
        return self.outcome(account_id)


class Unblock(RelationshipView):
    @operation("write:blocks", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Lift a block. No follow comes back."""
        services.unblock(account_id=self.user_id, target_id=account_id)
        return self.outcome(account_id)


class MuteTerms(Parameters):
    notifications = Flag(default=True, help_text="Hide its notifications too.")
    duration = serializers.IntegerField(
        min_value=0, max_value=LONGEST_MUTE_SECONDS, default=0, help_text="Seconds. 0 has no end."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        duration = timedelta(seconds=given["duration"])
        return {
            "hides_notifications": given["notifications"],
            "expires_at": timezone.now() + duration if duration else None,
        }


class Mute(RelationshipView):
    @operation("write:mutes", takes=MuteTerms, gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Hide an account from my feeds. A follow stays. A repeat sets the terms anew."""
        services.mute(account_id=self.user_id, target_id=account_id, **self.params)
        return self.outcome(account_id)


class Unmute(RelationshipView):
    @operation("write:mutes", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Lift a mute."""
        services.unmute(account_id=self.user_id, target_id=account_id)
        return self.outcome(account_id)


class Blocks(AccountListView):
    @operation("read:blocks", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request) -> Response:
        """Whom I block, latest first."""
        return self.listed(selectors.blocked_accounts(self.user_id, self.page))


class MutedAccountSerializer(ListedAccountSerializer):
    mute_expires_at = serializers.DateTimeField(allow_null=True)


class Mutes(AccountListView):
    @operation("read:mutes", takes=PageParameters, gives=MutedAccountSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Whom I mute, latest first."""
        return self.listed(selectors.muted_accounts(self.user_id, self.page))

    def row_json(self, row: Relationship, origin: str) -> Json:
        ends_at = row.mine.mute_expires_at
        return {**super().row_json(row, origin), "mute_expires_at": ends_at and timestamp(ends_at)}
