from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from feeds.markers.selectors import markers_of
from feeds.markers.services import save_marker
from socialgraph.core.api.formats import timestamp
from socialgraph.core.api.parameters import Distinct, Id, Parameters
from socialgraph.core.api.views import ApiView, operation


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
            save_marker(account_id=self.user_id, timeline=timeline, id=place["last_read_id"])
        return self._markers(list(self.params))

    def _markers(self, timelines: list[str]) -> Response:
        return Response(
            {
                timeline: {
                    "last_read_id": str(marker.last_read_id),
                    "version": marker.version,
                    "updated_at": timestamp(marker.updated_at),
                }
                for timeline, marker in markers_of(self.user_id, timelines).items()
            }
        )
