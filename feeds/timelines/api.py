from rest_framework import serializers
from rest_framework.request import Request

from accounts.profiles.selectors import visible_account
from core.api.views import ApiView, operation
from core.db.paging import Page
from core.parameters import Flag, PageParameters
from core.text.tokens import MAX_TAG_LENGTH
from feeds.posts.entities import ExplainedStatusEntity, StatusEntity
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.view_counts import record_views
from feeds.timelines import selectors
from feeds.timelines.entities import status_in_home
from follows.lists.selectors import own_list


class FeedView(ApiView):
    default_limit = 20

    @property
    def only(self) -> selectors.FeedFilter:
        return self.params_as(selectors.FeedFilter)

    def feed(self, page: Page[LoadedPost]) -> list[StatusEntity]:
        record_views(self.viewer_id, page)
        return self.paged(page, StatusEntity.of)


class Home(FeedView):
    @operation("read:statuses", takes=PageParameters)
    def get(self, request: Request) -> list[ExplainedStatusEntity]:
        """My posts and those of every account and hashtag I follow, newest first, to any depth."""
        record_views(self.user_id, page := selectors.home_feed(self.user_id, self.cursor))
        return self.paged(page, status_in_home)


class MutualsFeed(FeedView):
    @operation("read:statuses", takes=PageParameters)
    def get(self, request: Request) -> list[StatusEntity]:
        """Home, less the posts of those who do not follow me back."""
        return self.feed(selectors.mutuals_feed(self.user_id, self.cursor))


class ListFeed(FeedView):
    @operation("read:lists", takes=PageParameters)
    def get(self, request: Request, list_id: int) -> list[StatusEntity]:
        """Home, from the members of one of my lists."""
        return self.feed(selectors.list_feed(own_list(self.user_id, list_id), self.cursor))


class PublicParameters(PageParameters):
    UNSUPPORTED = ("any", "all", "none")

    only_media = Flag(required=False, help_text="Only those with images or clips.")
    remote = Flag(default=False, help_text="Every post here is local.")


class PublicFeed(FeedView):
    @operation("read:statuses", anonymous=True, takes=PublicParameters)
    def get(self, request: Request) -> list[StatusEntity]:
        """Everyone's public posts, without reposts or replies to others."""
        if self.params["remote"]:
            return []
        return self.feed(selectors.public_feed(self.viewer_id, self.cursor, self.only))


class TagFeed(FeedView):
    @operation("read:statuses", anonymous=True, takes=PublicParameters)
    def get(self, request: Request, tag: str) -> list[StatusEntity]:
        """The public posts with a hashtag, in any letter case."""
        if self.params["remote"]:
            return []
        return self.feed(selectors.tag_feed(self.viewer_id, tag, self.cursor, self.only))


class ProfileParameters(PageParameters):
    pinned = Flag(default=False, help_text="Only those that are pinned, on one page.")
    only_media = Flag(required=False, help_text="Only those with images or clips.")
    exclude_replies = Flag(required=False, help_text="Leave out replies. Replies to oneself stay.")
    exclude_reblogs = Flag(required=False, help_text="Leave out reposts.")
    tagged = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_TAG_LENGTH,
        help_text="Only those with this hashtag.",
    )


class AccountStatuses(FeedView):
    @operation("read:statuses", anonymous=True, takes=ProfileParameters)
    def get(self, request: Request, account_id: int) -> list[StatusEntity]:
        """An account's posts, or those in a topic, newest first."""
        author = visible_account(self.viewer_id, account_id)
        if self.params["pinned"]:
            pinned = selectors.pinned_posts(self.viewer_id, author)
            return self.feed(Page(list(filter(self.only, pinned))))
        return self.feed(selectors.profile_feed(self.viewer_id, author, self.cursor, self.only))


class Replies(FeedView):
    @operation("read:statuses", anonymous=True, takes=PageParameters)
    def get(self, request: Request, post_id: int) -> list[StatusEntity]:
        """The direct replies to a post, newest first."""
        return self.feed(selectors.replies_feed(self.viewer_id, post_id, self.cursor))


class Quotes(FeedView):
    @operation("read:statuses", takes=PageParameters)
    def get(self, request: Request, post_id: int) -> list[StatusEntity]:
        """The posts that quote a post, newest first."""
        return self.feed(selectors.quotes_feed(self.user_id, post_id, self.cursor))


class Favourites(FeedView):
    @operation("read:favourites", takes=PageParameters)
    def get(self, request: Request) -> list[StatusEntity]:
        """What I liked, latest like first. Page by the `Link` header."""
        return self.feed(selectors.likes_feed(self.user_id, self.cursor))


class Bookmarks(FeedView):
    @operation("read:bookmarks", takes=PageParameters)
    def get(self, request: Request) -> list[StatusEntity]:
        """What I bookmarked, latest first. Page by the `Link` header."""
        return self.feed(selectors.bookmarks_feed(self.user_id, self.cursor))
