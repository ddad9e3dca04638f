from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from feeds.posts.entities import StatusSerializer, status_json
from follows.relations.api import ACCOUNT_LIST, AccountListView
from follows.relations.entities import ListedAccountSerializer
from socialgraph.core.api.formats import Json
from socialgraph.core.api.parameters import Flag, Parameters
from socialgraph.core.api.views import operation
from socialgraph.core.text.lengths import MaxCharacters
from socialgraph.core.text.markup import tag_address
from socialgraph.site.search import selectors
from socialgraph.site.search.people import MAX_RESULTS, find_people

# Long enough for the address of a post.
MAX_LENGTH = 500


class Query(Parameters):
    q = serializers.CharField(validators=[MaxCharacters(MAX_LENGTH)], allow_blank=True)


class PeopleQuery(Query):
    limit = serializers.IntegerField(min_value=1, required=False)
    offset = serializers.IntegerField(min_value=0, default=0, help_text="Results end at 200.")
    following = Flag(default=False, help_text="Only those whom I follow.")


class SearchView(AccountListView):
    def people(self, *, default_limit: int) -> list[Json]:
        found = find_people(
            self.viewer_id,
            selectors.local_name(self.params["q"], self.request.get_host()),
            limit=self.cursor(default_limit=default_limit).limit,
            offset=min(self.params["offset"], MAX_RESULTS),
            only_followed=self.params["following"],
        )
        return [self.row_json(each, self.origin) for each in found]


class AccountSearch(SearchView):
    @operation("read:accounts", takes=PeopleQuery, gives=ACCOUNT_LIST)
    def get(self, request: Request) -> Response:
        """People, by username or display name, through a typo. Those whom I follow come first."""
        return Response(self.people(default_limit=40))


class SearchQuery(PeopleQuery):
    type = serializers.ChoiceField(["accounts", "statuses", "hashtags"], required=False)


class TagSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    url = serializers.CharField()
    history = serializers.ListField()


class ResultsSerializer(serializers.Serializer[Any]):
    accounts = ListedAccountSerializer(many=True)
    statuses = StatusSerializer(many=True, help_text="A post is found by its address alone.")
    hashtags = TagSerializer(many=True)


class Search(SearchView):
    @operation("read:search", anonymous=True, takes=SearchQuery, gives=ResultsSerializer)
    def get(self, request: Request) -> Response:
        """People, hashtags by their first letters, and a profile or post by its address."""
        kinds = {
            "accounts": lambda: self.people(default_limit=20),
            "statuses": self._statuses,
            "hashtags": self._hashtags,
        }
        only = self.params.get("type")
        return Response(
            {kind: find() if only in (None, kind) else [] for kind, find in kinds.items()}
        )

    def _statuses(self) -> list[Json]:
        found = selectors.posts_at(self.viewer_id, self.params["q"], self.request.get_host())
        return [status_json(each, self.origin) for each in found[self.params["offset"] :]]

    def _hashtags(self) -> list[Json]:
        start, limit = self.params["offset"], self.cursor(default_limit=20).limit
        names = selectors.find_hashtags(self.params["q"], min(start + limit, MAX_RESULTS))
        return [
            {"id": name, "name": name, "url": self.origin + tag_address(name), "history": []}
            for name in names[start:]
        ]
