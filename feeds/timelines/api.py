from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.selectors import account_by_id
from feeds.models import MAX_TAG_LENGTH
from feeds.posts.entities import StatusSerializer, status_json
from feeds.posts.selectors import Entry
from feeds.timelines import markers, selectors
from follows.lists.selectors import own_list
from socialgraph.core.api.formats import timestamp
from socialgraph.core.api.parameters import Distinct, Flag, Id, PageParameters, Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.paging import Cursor, Page

STATUSES = StatusSerializer(many=True)


class FeedView(ApiView):
    @property
    def page(self) -> Cursor:
        return self.cursor(default_limit=20)

    @property
    def only(self) -> selectors.Only:
        names = vars(selectors.EVERYTHING)
        return selectors.Only(**{name: self.params[name] for name in names if name in self.params})

    def feed(self, page: Page[Entry]) -> Response:
        return self.paged(page, status_json)


class Home(FeedView):
    @operation("read:statuses", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """My entries and those of everyone I follow, newest first, to any depth."""
        return self.feed(selectors.home_feed(self.user_id, self.page))


class MutualsFeed(FeedView):
    @operation("read:statuses", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """Home, less the entries of those who do not follow me back."""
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
        """An account's entries, newest first."""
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


class Timelines(Parameters):
    timeline = Distinct(
        child=serializers.ChoiceField(["home", "notifications"]), max_length=10, default=list
    )


class Place(Parameters):
    last_read_id = Id()


class Places(Parameters):
    home = Place(required=False)
    notifications = Place(required=False)


class MarkerSerializer(serializers.Serializer[Any]):
    last_read_id = serializers.CharField()
    version = serializers.IntegerField()
    updated_at = serializers.DateTimeField()


class MarkersSerializer(serializers.Serializer[Any]):
    home = MarkerSerializer(required=False)
    notifications = MarkerSerializer(required=False)


class Markers(ApiView):
    @operation("read:statuses", takes=Timelines, gives=MarkersSerializer)
    def get(self, request: Request) -> Response:
        """Where I stopped reading. Page from there by `min_id` or `max_id`."""
        return self._markers(self.params["timeline"])

    @operation("write:statuses", takes=Places, gives=MarkersSerializer)
    def post(self, request: Request) -> Response:
        """Save where I stopped reading."""
        for timeline, place in self.params.items():
            markers.save_marker(
                account_id=self.user_id, timeline=timeline, id=place["last_read_id"]
            )
        return self._markers(list(self.params))

    def _markers(self, timelines: list[str]) -> Response:
        return Response(
            {
                timeline: {
                    "last_read_id": str(marker.last_read_id),
                    "version": marker.version,
                    "updated_at": timestamp(marker.updated_at),
                }
                for timeline, marker in markers.markers_of(self.user_id, timelines).items()
            }
        )
