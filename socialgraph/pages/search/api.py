from dataclasses import replace
from typing import Annotated

from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.time_zones import zone_of
from core.api.account_ids import AccountId
from core.api.entities import Entity, about
from core.api.views import operation
from core.errors import Forbidden
from core.parameters import Flag, Id
from feeds.posts.entities import StatusEntity
from feeds.search.query import Query, Scope, parse
from feeds.search.selectors import find_posts
from feeds.tags.entities import TagEntity
from feeds.tags.selectors import find_hashtags, load_tags
from follows.relations.api import AccountListView
from follows.relations.entities import ListedAccountEntity
from socialgraph.pages.search import selectors
from socialgraph.pages.search.parameters import PagedQuery
from socialgraph.pages.search.people import MAX_RESULTS, find_people

NEEDED_SCOPES = {
    Scope.BOOKMARKS: ["read:bookmarks"],
    Scope.LIBRARY: ["read:bookmarks", "read:favourites"],
}


class PeopleQuery(PagedQuery):
    limit = serializers.IntegerField(
        min_value=1, required=False, help_text="How many of each kind."
    )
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
    type = serializers.ChoiceField(
        ["accounts", "statuses", "hashtags"], required=False, help_text="Only this kind of result."
    )
    account_id = AccountId(required=False, help_text="Only this account's posts.")
    max_id = Id(required=False, help_text="The newest posts below this id, to any depth.")
    min_id = Id(required=False, help_text="The posts directly above this id.")


class ResultsEntity(Entity):
    """What a search found."""

    accounts: Annotated[list[ListedAccountEntity], about("Those whom I follow come first.")]
    statuses: Annotated[list[StatusEntity], about("Newest first.")]
    hashtags: Annotated[list[TagEntity], about("By their first letters.")]


class Search(SearchView):
    default_limit = 20

    @operation("read:search", anonymous=True, takes=SearchQuery)
    def get(self, request: Request) -> ResultsEntity:
        """People, posts by their words, hashtags by their first letters, and what an address names.

        For posts, `q` takes "phrases", -words, #tags, `from:`, `has:`, `is:`, `in:`, `before:`,
        `after:` and `during:`. Without `read:statuses` it finds only public and unlisted ones.
        """
        only = self.params.get("type")
        return ResultsEntity(
            self.people() if only in (None, "accounts") else [],
            self._statuses() if only in (None, "statuses") else [],
            self._hashtags() if only in (None, "hashtags") else [],
        )

    def _statuses(self) -> list[StatusEntity]:
        text, start = self.params["q"], self.params["offset"]
        found = selectors.posts_at(self.viewer_id, text, self.request.get_host())
        if found is None and start < MAX_RESULTS:
            cursor = replace(self.cursor, limit=start + self.cursor.limit)
            page = find_posts(self.viewer_id, self._query(), cursor)
            if not start:
                self.link_pages(page)
            found = page.items
        shown = [post for post in found or [] if post.is_open or self._may("read:statuses")]
        return [StatusEntity.of(post, self.origin) for post in shown[start:]]

    def _query(self) -> Query:
        with timezone.override(zone_of(self.viewer_id)):
            query = parse(self.params["q"], self.viewer_id)
        if "account_id" in self.params:
            query.keep_to_author(self.params["account_id"])
        for scope in NEEDED_SCOPES.get(query.scope, ()):
            if not self._may(scope):
                raise Forbidden(_("This needs a token with the scope %(scope)s."), scope=scope)
        query.is_open_only = not self._may("read:statuses")
        return query

    def _may(self, scope: str) -> bool:
        return bool(self.viewer_id) and self.token.allows(scope)

    def _hashtags(self) -> list[TagEntity]:
        start, limit = self.params["offset"], self.cursor.limit
        names = find_hashtags(self.viewer_id, self.params["q"], min(start + limit, MAX_RESULTS))
        return [TagEntity.of(tag, self.origin) for tag in load_tags(self.viewer_id, names[start:])]
