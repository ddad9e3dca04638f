from rest_framework.request import Request
from rest_framework.response import Response

from accounts.cache import Account
from accounts.profiles.entities import AccountSerializer, account_json
from accounts.profiles.selectors import account_by_id
from follows.index import selectors
from follows.relations.selectors import Relationship
from socialgraph.core.api.parameters import PageParameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.paging import Cursor, Page

ACCOUNTS = AccountSerializer(many=True)


class AccountList(ApiView):
    def listed(self, page: Page[Relationship]) -> Response:
        return self.paged(page, lambda row, origin: account_json(row.account, origin))

    def subject(self, account_id: int) -> tuple[Account, Cursor]:
        return account_by_id(account_id), self.cursor(default_limit=40)


class Followers(AccountList):
    @operation(anonymous=True, takes=PageParameters, gives=ACCOUNTS)
    def get(self, request: Request, account_id: int) -> Response:
        """Who follows an account, latest first. Page by the `Link` header."""
        return self.listed(selectors.followers(self.viewer_id, *self.subject(account_id)))


class Following(AccountList):
    @operation(anonymous=True, takes=PageParameters, gives=ACCOUNTS)
    def get(self, request: Request, account_id: int) -> Response:
        """Whom an account follows, latest first. Page by the `Link` header."""
        return self.listed(selectors.following(self.viewer_id, *self.subject(account_id)))


class CommonFollowing(AccountList):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNTS)
    def get(self, request: Request, account_id: int) -> Response:
        """The accounts that both it and I follow. `X-Total-Count` says how many."""
        return self.listed(selectors.common_following(self.user_id, *self.subject(account_id)))
