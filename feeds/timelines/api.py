from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.profiles.selectors import account_by_id
from feeds.posts.entities import StatusSerializer, status_json
from feeds.timelines.selectors import home_feed, profile_feed
from socialgraph.core.api.parameters import Flag, PageParameters
from socialgraph.core.api.views import ApiView, operation

STATUSES = StatusSerializer(many=True)


class Home(ApiView):
    @operation("read:statuses", takes=PageParameters, gives=STATUSES)
    def get(self, request: Request) -> Response:
        """My posts and those of everyone I follow, newest first, to any depth."""
        return self.paged(home_feed(self.user_id, self.cursor(default_limit=20)), status_json)


class ProfileParameters(PageParameters):
    pinned = Flag(required=False, help_text="No post is pinned here.")
    only_media = Flag(required=False, help_text="No post has media here.")
    tagged = serializers.CharField(
        required=False, allow_blank=True, max_length=100, help_text="No post has tags here."
    )


class AccountStatuses(ApiView):
    @operation("read:statuses", anonymous=True, takes=ProfileParameters, gives=STATUSES)
    def get(self, request: Request, account_id: int) -> Response:
        """An account's posts, newest first."""
        author = account_by_id(account_id, with_suspended=True)
        if any(map(self.params.get, ("pinned", "only_media", "tagged"))):
            return Response([])
        page = profile_feed(self.viewer_id, author.id, self.cursor(default_limit=20))
        return self.paged(page, status_json)
