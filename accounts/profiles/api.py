from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.entities import AccountEntity
from accounts.profiles.parameters import SomeAccounts
from accounts.profiles.selectors import accounts_by_id, may_see_account, visible_account
from core.api.views import ApiView, operation
from core.errors import Refused
from core.parameters import Parameters


class Accounts(ApiView):
    @operation(anonymous=True, takes=SomeAccounts)
    def get(self, request: Request) -> list[AccountEntity]:
        """Those of these accounts that exist."""
        found = accounts_by_id(self.params["id"], with_suspended=True).values()
        shown = [account for account in found if may_see_account(self.viewer_id, account)]
        return [AccountEntity.of(account, self.origin) for account in shown]

    @operation(needs_account=False)
    def post(self, request: Request) -> None:
        """Always refused: people sign up on the site's own page."""
        raise Refused(_("This site does not support signing up through the API."))


class AccountDetail(ApiView):
    @operation(anonymous=True)
    def get(self, request: Request, account_id: int) -> AccountEntity:
        """An account, by id."""
        return AccountEntity.of(visible_account(self.viewer_id, account_id), self.origin)


class LookupParameters(Parameters):
    acct = serializers.CharField(max_length=300, help_text="`name`, or `name@` this site's host.")


class Lookup(ApiView):
    @operation(anonymous=True, takes=LookupParameters)
    def get(self, request: Request) -> AccountEntity:
        """An account, by name in any letter case."""
        name = self.params["acct"].lower().removeprefix("@")
        name = name.removesuffix(f"@{request.get_host().lower()}")
        return AccountEntity.of(visible_account(self.viewer_id, name), self.origin)
