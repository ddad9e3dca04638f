from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.entities import (
    AccountSerializer,
    CredentialAccountSerializer,
    account_json,
    credential_account_json,
)
from accounts.profiles.selectors import account_by_id, account_by_name
from socialgraph.core.api.parameters import Parameters
from socialgraph.core.api.views import ApiView, operation


class VerifyCredentials(ApiView):
    @operation("read:accounts", "profile", gives=CredentialAccountSerializer)
    def get(self, request: Request) -> Response:
        """The token's own account."""
        return Response(credential_account_json(account_by_id(self.user_id), self.origin))


class AccountDetail(ApiView):
    @operation(anonymous=True, gives=AccountSerializer)
    def get(self, request: Request, account_id: int) -> Response:
        """An account, by id."""
        return Response(account_json(account_by_id(account_id), self.origin))


class LookupParameters(Parameters):
    acct = serializers.CharField(max_length=300, help_text="`name`, or `name@` this site's host.")


class Lookup(ApiView):
    @operation(anonymous=True, takes=LookupParameters, gives=AccountSerializer)
    def get(self, request: Request) -> Response:
        """An account, by name in any letter case."""
        name = self.params["acct"].lower().removeprefix("@")
        account = account_by_name(name.removesuffix(f"@{request.get_host().lower()}"))
        return Response(account_json(account, self.origin))
