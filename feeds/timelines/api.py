from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.selectors import account_by_id
from core.api.views import ApiView, operation
from core.db.paging import Cursor, Page
from core.parameters import Flag, PageParameters
from core.text.tokens import MAX_TAG_LENGTH
from feeds.posts.entities import StatusEntity
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.view_counts import record_views
from feeds.timelines import selectors
from follows.lists.selectors import own_list

STATUSES = list[StatusEntity]


class FeedView(ApiView):
    @property
    def page(self) -> Cursor:
        return self.cursor(default_limit=20)

    @property
    def only(self) -> selectors.FeedFilter:
        return selectors.FeedFilter(**self.params_for(selectors.FeedFilter))

    def feed(self, page: Page[LoadedPost]) -> Response:
        record_views(self.viewer_id, page)
        return self.paged(page, StatusEntity.of)


class Home(FeedView):
    @operation("read:statuses", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """My posts and those of everyone I follow, newest first, to any depth."""
        return self.feed(selectors.home_feed(self.user_id, self.page))


class MutualsFeed(FeedView):
    @operation("read:statuses", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """Home, less the posts of those who do not follow me back."""
        return self.feed(selectors.mutuals_feed(self.user_id, self.page))


class ListFeed(FeedView):
    @operation("read:lists", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request, list_id: int) -> Response:
        """Home, from the members of one of my lists."""
        return self.feed(selectors.list_feed(own_list(self.user_id, list_id), self.page))


class PublicParameters(PageParameters):
    UNSUPPORTED = ("any", "all", "none")

    only_media = Flag(required=False)
    remote = Flag(default=False, help_text="Every post here is local.")


class PublicFeed(FeedView):
    @operation("read:statuses", anonymous=True, takes=PublicParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """Everyone's public posts, without reposts or replies to others."""
        if self.params["remote"]:
            return Response([])
        return self.feed(selectors.public_feed(self.viewer_id, self.page, self.only))


class TagFeed(FeedView):
    @operation("read:statuses", anonymous=True, takes=PublicParameters, gives=STATUSES)
    def get(self, request: Request, tag: str) -> Response:
        """The public posts with a hashtag, in any letter case."""
        if self.params["remote"]:
            return Response([])
        return self.feed(selectors.tag_feed(self.viewer_id, tag, self.page, self.only))


class ProfileParameters(PageParameters):
    pinned = Flag(default=False, help_text="No post is pinned here.")
    only_media = Flag(required=False)
    exclude_replies = Flag(required=False, help_text="Replies to oneself stay.")
    exclude_reblogs = Flag(required=False)
    tagged = serializers.CharField(required=False, allow_blank=True, max_length=MAX_TAG_LENGTH)


class AccountStatuses(FeedView):
    @operation("read:statuses", anonymous=True, takes=ProfileParameters, gives=STATUSES)
    def get(self, request: Request, account_id: int) -> Response:
        """An account's posts, newest first."""
        author = account_by_id(account_id, with_suspended=True)
        if self.params["pinned"]:
            return Response([])
        return self.feed(selectors.profile_feed(self.viewer_id, author, self.page, self.only))


class Replies(FeedView):
    @operation("read:statuses", anonymous=True, takes=PageParameters, gives=STATUSES)
    def get(self, request: Request, post_id: int) -> Response:
        """The direct replies to a post, newest first."""
        return self.feed(selectors.replies_feed(self.viewer_id, post_id, self.page))


class Favourites(FeedView):
    @operation("read:favourites", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """What I liked, latest like first. Page by the `Link` header."""
        return self.feed(selectors.likes_feed(self.user_id, self.page))


class Bookmarks(FeedView):
    @operation("read:bookmarks", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """What I bookmarked, latest first. Page by the `Link` header."""
        return self.feed(selectors.bookmarks_feed(self.user_id, self.page))
