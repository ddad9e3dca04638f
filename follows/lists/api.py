from typing import Self

from django.conf import settings
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.entities import EmptyEntity, Entity
from core.api.views import ApiView, operation
from core.db.paging import Cursor
from core.parameters import PageParameters
from follows.lists import selectors, services
from follows.lists.parameters import ListChanges, MemberIds, NewList
from follows.models import FollowList
from follows.relations.api import ACCOUNT_LIST, AccountListView


class ListEntity(Entity):
    id: str
    title: str
    replies_policy: FollowList.Replies
    exclusive: bool = False

    @classmethod
    def of(cls, row: FollowList) -> Self:
        return cls(str(row.pk), row.title, FollowList.Replies(row.replies_policy))


class Lists(ApiView):
    @operation("read:lists", gives=list[ListEntity])
    def get(self, request: Request) -> Response:
        """My lists."""
        return Response([ListEntity.of(each) for each in selectors.lists_of(self.user_id)])

    @operation("write:lists", takes=NewList, gives=ListEntity)
    def post(self, request: Request) -> Response:
        """Make a list. An account can have 50."""
        return Response(ListEntity.of(services.create_list(owner_id=self.user_id, **self.params)))


class ListsHolding(ApiView):
    @operation("read:lists", gives=list[ListEntity])
    def get(self, request: Request, account_id: int) -> Response:
        """Those of my lists that hold an account."""
        return Response(
            list(map(ListEntity.of, selectors.lists_of(self.user_id, holding=account_id)))
        )


class ListDetail(ApiView):
    @operation("read:lists", gives=ListEntity)
    def get(self, request: Request, list_id: int) -> Response:
        """A list of mine."""
        return Response(ListEntity.of(selectors.own_list(self.user_id, list_id)))

    @operation("write:lists", takes=ListChanges, gives=ListEntity)
    def put(self, request: Request, list_id: int) -> Response:
        """Change a list."""
        changed = services.change_list(owner_id=self.user_id, list_id=list_id, **self.params)
        return Response(ListEntity.of(changed))

    @operation("write:lists", gives=EmptyEntity)
    def delete(self, request: Request, list_id: int) -> Response:
        """Delete a list. The follows stay."""
        services.delete_list(owner_id=self.user_id, list_id=list_id)
        return Response({})


class MemberPage(PageParameters):
    limit = serializers.IntegerField(min_value=0, required=False, help_text="0 gives everyone.")


class Members(AccountListView):
    @operation("read:lists", takes=MemberPage, gives=ACCOUNT_LIST)
    def get(self, request: Request, list_id: int) -> Response:
        """A list's members, latest first."""
        follow_list = selectors.own_list(self.user_id, list_id)
        everyone = Cursor(limit=settings.SOCIALGRAPH_MAX_FOLLOWS + 1)
        return self.listed(
            selectors.members(follow_list, self.page if self.page.limit else everyone)
        )

    @operation("write:lists", takes=MemberIds, gives=EmptyEntity)
    def post(self, request: Request, list_id: int) -> Response:
        """Add accounts that I follow. One leaves my lists when I stop following it."""
        services.add_members(owner_id=self.user_id, list_id=list_id, **self.params)
        return Response({})

    @operation("write:lists", takes=MemberIds, gives=EmptyEntity)
    def delete(self, request: Request, list_id: int) -> Response:
        """Take accounts off a list."""
        services.remove_members(owner_id=self.user_id, list_id=list_id, **self.params)
        return Response({})
