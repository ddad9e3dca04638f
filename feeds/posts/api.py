from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from feeds.posts.entities import StatusSerializer, status_json
from feeds.posts.selectors import visible_entry
from feeds.posts.services import delete_posts, publish
from socialgraph.core.api.parameters import Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.errors import NotFound


class NewStatus(Parameters):
    UNSUPPORTED = ("in_reply_to_id", "media_ids", "poll", "scheduled_at", "spoiler_text")

    status = serializers.CharField(allow_blank=True, help_text="Up to 500 characters.")
    visibility = serializers.ChoiceField(
        ["public"],
        required=False,
        error_messages={"invalid_choice": "This site has only public posts."},
    )


class Statuses(ApiView):
    @operation("write:statuses", takes=NewStatus, gives=StatusSerializer)
    def post(self, request: Request) -> Response:
        """Publish a post."""
        post_id = publish(author_id=self.user_id, text=self.params["status"])
        return Response(status_json(visible_entry(self.user_id, post_id), self.origin))


class StatusDetail(ApiView):
    @operation("read:statuses", anonymous=True, gives=StatusSerializer)
    def get(self, request: Request, post_id: int) -> Response:
        """A post."""
        return Response(status_json(visible_entry(self.viewer_id, post_id), self.origin))

    @operation("write:statuses", gives=StatusSerializer)
    def delete(self, request: Request, post_id: int) -> Response:
        """Delete a post of mine. The answer holds its source, for a new draft."""
        entry = visible_entry(self.user_id, post_id)
        if not delete_posts(author_id=self.user_id, post_ids=[post_id]):
            raise NotFound(_("You have no such post."))
        return Response({**status_json(entry, self.origin), "text": entry.post.text})
