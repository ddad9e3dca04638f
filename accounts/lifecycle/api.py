from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.lifecycle import services
from accounts.lifecycle.moderation import moderate
from accounts.lifecycle.permissions import require_owner
from socialgraph.core.api.formats import EmptySerializer
from socialgraph.core.api.parameters import Parameters
from socialgraph.core.api.views import ApiView, operation


class Confirmation(Parameters):
    confirmation = serializers.CharField(
        max_length=1_000,
        trim_whitespace=False,
        help_text="My password. An account that has none gives its username.",
    )


class DeleteAccount(ApiView):
    @operation("write:accounts", takes=Confirmation, gives=EmptySerializer)
    def post(self, request: Request) -> Response:
        """Delete my account, with its posts and follows, for good."""
        require_owner(request, account_id=self.user_id, **self.params)
        services.delete_account(account_id=self.user_id)
        return Response({})


class ModerationAction(Parameters):
    type = serializers.ChoiceField(["suspend"])


class Suspend(ApiView):
    @operation("admin:write:accounts", takes=ModerationAction, gives=EmptySerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Suspend an account. For staff."""
        moderate(
            moderator_id=self.user_id, account_ids=[account_id], state=services.State.SUSPENDED
        )
        return Response({})


class Restore(ApiView):
    @operation("admin:write:accounts", gives=EmptySerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Restore a suspended account, and its follows. For staff."""
        moderate(moderator_id=self.user_id, account_ids=[account_id], state=services.State.PRESENT)
        return Response({})
