from typing import Annotated, Self

from django.conf import settings
from rest_framework import serializers
from rest_framework.request import Request

from core.api.entities import Entity, about
from core.api.views import ApiView, operation
from core.db.paging import Cursor
from core.parameters import PageParameters
from follows.lists import selectors, services
from follows.lists.parameters import ListChanges, MemberIds, NewList
from follows.models import FollowList
from follows.relations.api import AccountListView
from follows.relations.entities import ListedAccountEntity


class ListEntity(Entity):
    """A named list of accounts that I follow."""

    id: Annotated[str, about("Its feed is at `timelines/list/:id`.")]
    title: Annotated[str, about("Only I see it.")]
    replies_policy: Annotated[
        FollowList.Replies,
        about("Its feed has replies to anyone I follow, to its members, or to no third party."),
    ]
    exclusive: Annotated[bool, about("Whether its members' posts are kept out of home.")]

    @classmethod
    def of(cls, row: FollowList) -> Self:
        return cls(str(row.pk), row.title, FollowList.Replies(row.replies_policy), row.is_exclusive)


class Lists(ApiView):
    @operation("read:lists")
    def get(self, request: Request) -> list[ListEntity]:
        """My lists."""
        return [ListEntity.of(each) for each in selectors.lists_of(self.user_id)]

    @operation("write:lists", takes=NewList)
    def post(self, request: Request) -> ListEntity:
        """Make a list. An account can have 50."""
        return ListEntity.of(services.create_list(owner_id=self.user_id, **self.params))


class ListsHolding(ApiView):
    @operation("read:lists")
    def get(self, request: Request, account_id: int) -> list[ListEntity]:
        """Those of my lists that hold an account."""
        return list(map(ListEntity.of, selectors.lists_of(self.user_id, holding=account_id)))


class ListDetail(ApiView):
    @operation("read:lists")
    def get(self, request: Request, list_id: int) -> ListEntity:
        """A list of mine."""
        return ListEntity.of(selectors.own_list(self.user_id, list_id))

    @operation("write:lists", takes=ListChanges)
    def put(self, request: Request, list_id: int) -> ListEntity:
        """Change a list."""
        changed = services.change_list(owner_id=self.user_id, list_id=list_id, **self.params)
        return ListEntity.of(changed)

    @operation("write:lists")
    def delete(self, request: Request, list_id: int) -> None:
        """Delete a list. The follows stay."""
        services.delete_list(owner_id=self.user_id, list_id=list_id)


class MemberPage(PageParameters):
    limit = serializers.IntegerField(min_value=0, required=False, help_text="0 gives everyone.")


class Members(AccountListView):
    @operation("read:lists", takes=MemberPage)
    def get(self, request: Request, list_id: int) -> list[ListedAccountEntity]:
        """A list's members, latest first."""
        follow_list = selectors.own_list(self.user_id, list_id)
        everyone = Cursor(limit=settings.SOCIALGRAPH_MAX_FOLLOWS + 1)
        return self.listed(
            selectors.members(follow_list, self.cursor if self.cursor.limit else everyone)
        )

    @operation("write:lists", takes=MemberIds)
    def post(self, request: Request, list_id: int) -> None:
        """Add accounts that I follow. One leaves my lists when I stop following it."""
        services.add_members(owner_id=self.user_id, list_id=list_id, **self.params)

    @operation("write:lists", takes=MemberIds)
    def delete(self, request: Request, list_id: int) -> None:
        """Take accounts off a list."""
        services.remove_members(owner_id=self.user_id, list_id=list_id, **self.params)
