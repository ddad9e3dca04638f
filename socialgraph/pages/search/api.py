from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from rest_framework import serializers
from rest_framework.request import Request

from core.api.entities import Entity, Json, Url
from core.api.views import operation
from core.parameters import Flag
from core.text.markup import tag_address
from feeds.posts.entities import StatusEntity
from follows.relations.api import AccountListView
from follows.relations.entities import ListedAccountEntity
from socialgraph.pages.search import selectors
from socialgraph.pages.search.parameters import PagedQuery
from socialgraph.pages.search.people import MAX_RESULTS, find_people


class PeopleQuery(PagedQuery):
    limit = serializers.IntegerField(min_value=1, required=False)
    following = Flag(default=False, help_text="Only those whom I follow.")


class SearchView(AccountListView):
    def people(self) -> list[ListedAccountEntity]:
        found = find_people(
            self.viewer_id,
            selectors.local_name(self.params["q"], self.request.get_host()),
            limit=self.cursor.limit,
            offset=min(self.params["offset"], MAX_RESULTS),
            only_followed=self.params["following"],
        )
        return [self.row_entity(each, self.origin) for each in found]


class AccountSearch(SearchView):
    @operation("read:accounts", takes=PeopleQuery)
    def get(self, request: Request) -> list[ListedAccountEntity]:
        """People, by username or display name, through a typo. Those whom I follow come first."""
        return self.people()


class SearchQuery(PeopleQuery):
    type = serializers.ChoiceField(["accounts", "statuses", "hashtags"], required=False)


class TagEntity(Entity):
    id: str
    name: str
    url: Url
    history: Sequence[Json] = ()


class ResultsEntity(Entity):
    accounts: list[ListedAccountEntity]
    statuses: Annotated[list[StatusEntity], Meta(description="A post is found by its address.")]
    hashtags: list[TagEntity]


class Search(SearchView):
    default_limit = 20

    @operation("read:search", anonymous=True, takes=SearchQuery)
    def get(self, request: Request) -> ResultsEntity:
        """People, hashtags by their first letters, and a profile or post by its address."""
        only = self.params.get("type")
        return ResultsEntity(
            self.people() if only in (None, "accounts") else [],
            self._statuses() if only in (None, "statuses") else [],
            self._hashtags() if only in (None, "hashtags") else [],
        )

    def _statuses(self) -> list[StatusEntity]:
        found = selectors.posts_at(self.viewer_id, self.params["q"], self.request.get_host())
        return [StatusEntity.of(each, self.origin) for each in found[self.params["offset"] :]]

    def _hashtags(self) -> list[TagEntity]:
        start, limit = self.params["offset"], self.cursor.limit
        names = selectors.find_hashtags(self.params["q"], min(start + limit, MAX_RESULTS))
        return [TagEntity(name, name, self.origin + tag_address(name)) for name in names[start:]]
