from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.cache import Account
from accounts.profiles.entities import AccountSerializer, account_json
from accounts.profiles.selectors import account_by_id, accounts_by_id
from follows.index import selectors
from follows.index.tidying import Order, Tidy
from follows.relations.api import ACCOUNT_LIST, AccountListView
from socialgraph.core.api.formats import Json
from socialgraph.core.api.parameters import Ids, PageParameters, Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.paging import Cursor
from socialgraph.core.text.lengths import MaxCharacters

MAX_FAMILIAR_ASKED = 40
FAMILIAR_PAGE = Cursor(limit=10)


class TidyParameters(Parameters):
    q = serializers.CharField(
        required=False,
        allow_blank=True,
        validators=[MaxCharacters(100)],
        help_text="My lists: a part of a name.",
    )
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


class ListParameters(PageParameters, TidyParameters):
    pass


class ProfileListView(AccountListView):
    def subject(self, account_id: int) -> tuple[Account, Cursor]:
        return account_by_id(account_id, with_suspended=True), self.page

    @property
    def tidy(self) -> Tidy:
        return Tidy(**self.params_for(Tidy))


class Followers(ProfileListView):
    @operation(
        "read:accounts", "read:follows", anonymous=True, takes=ListParameters, gives=ACCOUNT_LIST
    )
    def get(self, request: Request, account_id: int) -> Response:
        """Who follows an account, latest first. Empty if it hides its lists or blocks me."""
        return self.listed(
            selectors.followers(self.viewer_id, *self.subject(account_id), self.tidy)
        )


class Following(ProfileListView):
    @operation(
        "read:accounts", "read:follows", anonymous=True, takes=ListParameters, gives=ACCOUNT_LIST
    )
    def get(self, request: Request, account_id: int) -> Response:
        """Whom an account follows, latest first. Empty if it hides its lists or blocks me."""
        return self.listed(
            selectors.following(self.viewer_id, *self.subject(account_id), self.tidy)
        )


class Mutuals(ProfileListView):
    @operation(
        "read:accounts", "read:follows", anonymous=True, takes=PageParameters, gives=ACCOUNT_LIST
    )
    def get(self, request: Request, account_id: int) -> Response:
        """The accounts that it follows and is followed by."""
        return self.listed(selectors.mutuals(self.viewer_id, *self.subject(account_id)))


class CommonFollowing(ProfileListView):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request, account_id: int) -> Response:
        """The accounts that both it and I follow."""
        return self.listed(selectors.common_following(self.user_id, *self.subject(account_id)))


class FollowersYouKnow(ProfileListView):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request, account_id: int) -> Response:
        """Its followers whom I follow."""
        return self.listed(selectors.followers_you_know(self.user_id, *self.subject(account_id)))


class NewToYou(ProfileListView):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request, account_id: int) -> Response:
        """The accounts that it follows and I do not."""
        return self.listed(selectors.new_to_you(self.user_id, *self.subject(account_id)))


class AllFollowing(ProfileListView):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request, account_id: int) -> Response:
        """The accounts that either it or I follow."""
        return self.listed(selectors.all_following(self.user_id, *self.subject(account_id)))


class FamiliarParameters(Parameters):
    id = Ids(max_length=MAX_FAMILIAR_ASKED, default=list, help_text="Also spelled `id[]`.")


class FamiliarFollowersSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    accounts = AccountSerializer(many=True)


class FamiliarFollowers(ApiView):
    @operation(
        "read:follows", takes=FamiliarParameters, gives=FamiliarFollowersSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """For each account, up to 10 followers whom I follow and who show their lists."""
        return Response([self._entry(each) for each in accounts_by_id(self.params["id"]).values()])

    def _entry(self, account: Account) -> Json:
        known = selectors.followers_you_know(self.user_id, account, FAMILIAR_PAGE)
        shown = [row.account for row in known if selectors.may_see_lists(self.user_id, row)]
        return {"id": str(account.id), "accounts": [account_json(a, self.origin) for a in shown]}
