from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from accounts.profiles.selectors import account_by_id, account_by_name
from core.api.views import ApiView, operation
from core.parameters import Parameters


class AccountDetail(ApiView):
    @operation(anonymous=True)
    def get(self, request: Request, account_id: int) -> AccountEntity:
        """An account, by id."""
        account = account_by_id(account_id, with_suspended=True)
        return AccountEntity.of(account, self.origin)


class LookupParameters(Parameters):
    acct = serializers.CharField(max_length=300, help_text="`name`, or `name@` this site's host.")


class Lookup(ApiView):
    @operation(anonymous=True, takes=LookupParameters)
    def get(self, request: Request) -> AccountEntity:
        """An account, by name in any letter case."""
        name = self.params["acct"].lower().removeprefix("@")
        name = name.removesuffix(f"@{request.get_host().lower()}")
        return AccountEntity.of(account_by_name(name, with_suspended=True), self.origin)
