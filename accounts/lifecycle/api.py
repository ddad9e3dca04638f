from rest_framework.request import Request

from accounts.lifecycle import services
from accounts.lifecycle.parameters import Confirmation
from accounts.lifecycle.permissions import require_owner
from core.api.views import ApiView, operation


class DeleteAccount(ApiView):
    @operation("write:accounts", takes=Confirmation)
    def post(self, request: Request) -> None:
        """Delete my account, with its posts and follows, for good."""
        require_owner(request, account_id=self.user_id, **self.params)
        services.delete_account(account_id=self.user_id)
