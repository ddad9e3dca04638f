from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.entities import account_json
from accounts.profiles.selectors import account_by_id
from follows.models import MAX_DAILY_CAP
from follows.relations import selectors, services
from follows.relations.entities import (
    ListedAccountSerializer,
    RelationshipSerializer,
    relationship_json,
    stances_json,
)
from follows.relations.pairs import stored_stances
from socialgraph.core.api.formats import Json
from socialgraph.core.api.parameters import Flag, Ids, PageParameters, Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.paging import Cursor, Page

ACCOUNT_LIST = ListedAccountSerializer(many=True)
RELATIONSHIP_LIST = RelationshipSerializer(many=True)


class RelationshipView(ApiView):
    def outcome(self, account_id: int) -> Response:
        account = account_by_id(account_id, with_suspended=True)
        return Response(relationship_json(selectors.relationship(self.user_id, account)))

    def changed(self, account_id: int) -> Response:
        """After a write that found the account. It emptied the cache, so SQL is the short way."""
        return Response(stances_json(account_id, *stored_stances(self.user_id, account_id)))

    def outcomes(self, account_ids: list[int], *, with_suspended: bool = True) -> Response:
        found = selectors.relationships_by_id(
            self.user_id, account_ids, with_suspended=with_suspended
        )
        return Response([relationship_json(each) for each in found.values()])


class AccountListView(ApiView):
    @property
    def page(self) -> Cursor:
        return self.cursor(default_limit=40)

    def listed(self, page: Page[selectors.Relationship]) -> Response:
        return self.paged(page, self.row_json)

    def row_json(self, row: selectors.Relationship, origin: str) -> Json:
        """An account and, so that a list needs no second call, my status with it."""
        account = account_json(row.account, origin)
        if self.viewer_id is not None:
            account["status"] = row.status
        return account


class AccountIds(Parameters):
    id = Ids(max_length=services.MAX_AT_ONCE, default=list, help_text="Also spelled `id[]`.")


class RelationshipParameters(AccountIds):
    with_suspended = Flag(default=False)


class Relationships(RelationshipView):
    @operation("read:follows", takes=RelationshipParameters, gives=RELATIONSHIP_LIST)
    def get(self, request: Request) -> Response:
        """My relationship with each account, in the order asked. Unknown ids are left out."""
        return self.outcomes(self.params["id"], with_suspended=self.params["with_suspended"])


class FollowOptions(Parameters):
    UNSUPPORTED = ("languages",)

    reblogs = Flag(source="shows_reposts", required=False, help_text="Show its reposts in home.")
    notify = Flag(source="notifies", required=False, help_text="Notify me of its posts.")
    daily_cap = serializers.IntegerField(
        min_value=0,
        max_value=MAX_DAILY_CAP,
        required=False,
        help_text="Home shows only this many of its entries from each UTC day. 0 clears it.",
    )


class Follow(RelationshipView):
    @operation("write:follows", takes=FollowOptions, gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Follow an account, or ask to if it is locked. A repeat changes the options sent."""
        services.follow(
            follower_id=self.user_id,
            followee_id=account_id,
            rationed=self.token.service_key_id is None,
            **self.params,
        )
        return self.changed(account_id)


class Unfollow(RelationshipView):
    @operation("write:follows", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Stop following an account, or withdraw a request."""
        ended = services.unfollow(follower_id=self.user_id, followee_id=account_id)
        return self.changed(account_id) if ended else self.outcome(account_id)


class RemoveFollower(RelationshipView):
    @operation("write:follows", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """End an account's follow of me."""
        services.remove_followers(followee_id=self.user_id, follower_ids=[account_id])
        return self.outcome(account_id)


class UnfollowMany(RelationshipView):
    @operation("write:follows", takes=AccountIds, gives=RELATIONSHIP_LIST)
    def post(self, request: Request) -> Response:
        """Stop following up to 100 accounts, all or nothing."""
        services.unfollow_many(follower_id=self.user_id, followee_ids=self.params["id"])
        return self.outcomes(self.params["id"])


class RemoveFollowers(RelationshipView):
    @operation("write:follows", takes=AccountIds, gives=RELATIONSHIP_LIST)
    def post(self, request: Request) -> Response:
        """Remove up to 100 followers, all or nothing."""
        services.remove_followers(followee_id=self.user_id, follower_ids=self.params["id"])
        return self.outcomes(self.params["id"])


class ReceivedRequests(AccountListView):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request) -> Response:
        """Who asks to follow me, latest first."""
        return self.listed(selectors.received_requests(self.user_id, self.page))


class SentRequests(AccountListView):
    @operation("read:follows", takes=PageParameters, gives=ACCOUNT_LIST)
    def get(self, request: Request) -> Response:
        """Whom I have asked to follow, latest first."""
        return self.listed(selectors.sent_requests(self.user_id, self.page))


class Approve(RelationshipView):
    @operation("write:follows", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Let an account follow me."""
        services.approve(followee_id=self.user_id, follower_id=account_id)
        return self.outcome(account_id)


class Reject(RelationshipView):
    @operation("write:follows", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Turn a request down. That account may ask again."""
        services.reject(followee_id=self.user_id, follower_id=account_id)
        return self.outcome(account_id)
