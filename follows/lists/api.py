from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from follows.lists import selectors, services
from follows.models import MAX_TITLE_LENGTH, FollowList
from follows.relations.api import ACCOUNT_LIST, AccountListView
from follows.relations.services import MAX_AT_ONCE
from socialgraph.core.api.formats import EmptySerializer, Json
from socialgraph.core.api.parameters import Flag, Ids, PageParameters, Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.paging import Cursor
from socialgraph.core.text.lengths import MaxCharacters


def list_json(follow_list: FollowList) -> Json:
    return {
        "id": str(follow_list.pk),
        "title": follow_list.title,
        "replies_policy": follow_list.replies_policy,
        "exclusive": False,
    }


class ListSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    title = serializers.CharField()
    replies_policy = serializers.ChoiceField(FollowList.Replies.values)
    exclusive = serializers.BooleanField()


class ListChanges(Parameters):
    title = serializers.CharField(validators=[MaxCharacters(MAX_TITLE_LENGTH)], required=False)
    replies_policy = serializers.ChoiceField(FollowList.Replies.values, required=False)
    exclusive = Flag(required=False, help_text="Only false: home holds everyone I follow.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if given.pop("exclusive", False):
            raise serializers.ValidationError({"exclusive": _("This site does not support it.")})
        return given


class NewList(ListChanges):
    title = serializers.CharField(validators=[MaxCharacters(MAX_TITLE_LENGTH)])


class Lists(ApiView):
    @operation("read:lists", gives=ListSerializer(many=True))
    def get(self, request: Request) -> Response:
        """My lists."""
        return Response([list_json(each) for each in selectors.lists_of(self.user_id)])

    @operation("write:lists", takes=NewList, gives=ListSerializer)
    def post(self, request: Request) -> Response:
        """Make a list. An account can have 50."""
        return Response(list_json(services.create_list(owner_id=self.user_id, **self.params)))


class ListsHolding(ApiView):
    @operation("read:lists", gives=ListSerializer(many=True))
    def get(self, request: Request, account_id: int) -> Response:
        """Those of my lists that hold an account."""
        return Response(list(map(list_json, selectors.lists_of(self.user_id, holding=account_id))))


class ListDetail(ApiView):
    @operation("read:lists", gives=ListSerializer)
    def get(self, request: Request, list_id: int) -> Response:
        """A list of mine."""
        return Response(list_json(selectors.own_list(self.user_id, list_id)))

    @operation("write:lists", takes=ListChanges, gives=ListSerializer)
    def put(self, request: Request, list_id: int) -> Response:
        """Change a list."""
        changed = services.change_list(owner_id=self.user_id, list_id=list_id, **self.params)
        return Response(list_json(changed))

    @operation("write:lists", gives=EmptySerializer)
    def delete(self, request: Request, list_id: int) -> Response:
        """Delete a list. The follows stay."""
        services.delete_list(owner_id=self.user_id, list_id=list_id)
        return Response({})


class MemberPage(PageParameters):
    limit = serializers.IntegerField(min_value=0, required=False, help_text="0 gives everyone.")


class MemberIds(Parameters):
    account_ids = Ids(max_length=MAX_AT_ONCE)


class Members(AccountListView):
    @operation("read:lists", takes=MemberPage, gives=ACCOUNT_LIST)
    def get(self, request: Request, list_id: int) -> Response:
        """A list's members, latest first."""
        follow_list = selectors.own_list(self.user_id, list_id)
        everyone = Cursor(limit=settings.SOCIALGRAPH_MAX_FOLLOWS + 1)
        return self.listed(
            selectors.members(follow_list, self.page if self.page.limit else everyone)
        )

    @operation("write:lists", takes=MemberIds, gives=EmptySerializer)
    def post(self, request: Request, list_id: int) -> Response:
        """Add accounts that I follow. One leaves my lists when I stop following it."""
        services.add_members(owner_id=self.user_id, list_id=list_id, **self.params)
        return Response({})

    @operation("write:lists", takes=MemberIds, gives=EmptySerializer)
    def delete(self, request: Request, list_id: int) -> Response:
        """Take accounts off a list."""
        services.remove_members(owner_id=self.user_id, list_id=list_id, **self.params)
        return Response({})
