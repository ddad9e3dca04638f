from typing import Annotated

from msgspec import UNSET
from rest_framework.request import Request

from accounts.profiles.cache import Account
from accounts.profiles.entities import AccountEntity, ExternalId, external_id_for
from accounts.profiles.parameters import SomeAccounts
from accounts.profiles.selectors import accounts_by_id, visible_account
from core.api.entities import Entity, about
from core.api.views import ApiView, operation
from core.db.paging import Cursor
from core.parameters import PageParameters
from follows.index import selectors
from follows.index.parameters import ListQueryParameters
from follows.index.queries import ListQuery
from follows.relations.api import AccountListView
from follows.relations.entities import ListedAccountEntity

FAMILIAR_PAGE = Cursor(limit=10)


class ListParameters(PageParameters, ListQueryParameters):
    pass


class ProfileListView(AccountListView):
    def subject(self, account_id: int) -> tuple[Account, Cursor]:
        return visible_account(self.viewer_id, account_id), self.cursor


class Followers(ProfileListView):
    @operation("read:accounts", "read:follows", anonymous=True, takes=ListParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """Who follows an account, latest first. Empty if it hides its lists or blocks me."""
        query = self.params_as(ListQuery)
        return self.listed(selectors.followers(self.viewer_id, *self.subject(account_id), query))


class Following(ProfileListView):
    @operation("read:accounts", "read:follows", anonymous=True, takes=ListParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """Whom an account follows, latest first. Empty if it hides its lists or blocks me."""
        query = self.params_as(ListQuery)
        return self.listed(selectors.following(self.viewer_id, *self.subject(account_id), query))


class Mutuals(ProfileListView):
    @operation("read:accounts", "read:follows", anonymous=True, takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """The accounts that it follows and is followed by."""
        return self.listed(selectors.mutuals(self.viewer_id, *self.subject(account_id)))


class CommonFollowing(ProfileListView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """The accounts that both it and I follow."""
        return self.listed(selectors.common_following(self.user_id, *self.subject(account_id)))


class FollowersYouKnow(ProfileListView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """Its followers whom I follow."""
        return self.listed(selectors.followers_you_know(self.user_id, *self.subject(account_id)))


class NewToYou(ProfileListView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """The accounts that it follows and I do not."""
        return self.listed(selectors.new_to_you(self.user_id, *self.subject(account_id)))


class AllFollowing(ProfileListView):
    @operation("read:follows", takes=PageParameters)
    def get(self, request: Request, account_id: int) -> list[ListedAccountEntity]:
        """The accounts that either it or I follow."""
        return self.listed(selectors.all_following(self.user_id, *self.subject(account_id)))


class FamiliarFollowersEntity(Entity):
    """An account's followers whom I follow."""

    id: Annotated[str, about("The account that was asked about.")]
    accounts: Annotated[list[AccountEntity], about("Up to 10.")]
    external_id: ExternalId = UNSET


class FamiliarFollowers(ApiView):
    @operation("read:follows", takes=SomeAccounts)
    def get(self, request: Request) -> list[FamiliarFollowersEntity]:
        """For each account, up to 10 followers whom I follow and who show their lists."""
        return [self._known_followers(each) for each in accounts_by_id(self.params["id"]).values()]

    def _known_followers(self, account: Account) -> FamiliarFollowersEntity:
        known = selectors.followers_you_know(self.user_id, account, FAMILIAR_PAGE)
        shown = [row.account for row in known if selectors.may_see_lists(self.user_id, row)]
        entities = [AccountEntity.of(each, self.origin) for each in shown]
        return FamiliarFollowersEntity(
            str(account.id), entities, external_id=external_id_for(account, self.origin)
        )
