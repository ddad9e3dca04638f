from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.selectors import account_by_id
from follows.relations import services
from follows.relations.entities import RelationshipSerializer, relationship_json
from follows.relations.selectors import relationship, relationships_by_id
from socialgraph.core.api.parameters import Ids, Parameters
from socialgraph.core.api.views import ApiView, operation

MAX_ACCOUNTS = 100


class AccountIds(Parameters):
    id = Ids(max_length=MAX_ACCOUNTS, default=list, help_text="Also spelled `id[]`.")


class Relationships(ApiView):
    @operation("read:follows", takes=AccountIds, gives=RelationshipSerializer(many=True))
    def get(self, request: Request) -> Response:
        """My relationship with each account, in the order asked. Unknown ids are left out."""
        found = relationships_by_id(self.user_id, self.params["id"])
        return Response([relationship_json(each) for each in found.values()])


class RelationshipWrite(ApiView):
    def outcome(self, account_id: int) -> Response:
        return Response(relationship_json(relationship(self.user_id, account_by_id(account_id))))


class Follow(RelationshipWrite):
    @operation("write:follows", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Follow an account."""
        services.follow(follower_id=self.user_id, followee_id=account_id)
        return self.outcome(account_id)


class Unfollow(RelationshipWrite):
    @operation("write:follows", gives=RelationshipSerializer)
    def post(self, request: Request, account_id: int) -> Response:
        """Stop following an account."""
        services.unfollow(follower_id=self.user_id, followee_id=account_id)
        return self.outcome(account_id)
