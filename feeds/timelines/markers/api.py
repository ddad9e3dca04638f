from msgspec import UNSET, UnsetType
from rest_framework import serializers
from rest_framework.request import Request

from core.api.entities import Entity, Timestamp
from core.api.views import ApiView, operation
from core.parameters import Distinct, Id, Parameters
from core.text.times import timestamp
from feeds.timelines.markers.selectors import markers_of
from feeds.timelines.markers.services import save_marker


class Timelines(Parameters):
    timeline = Distinct(
        child=serializers.ChoiceField(["home", "notifications"]), max_length=10, default=list
    )


class Place(Parameters):
    last_read_id = Id()


class Places(Parameters):
    home = Place(required=False)
    notifications = Place(required=False)


class MarkerEntity(Entity):
    last_read_id: str
    version: int
    updated_at: Timestamp


class MarkersEntity(Entity):
    home: MarkerEntity | UnsetType = UNSET
    notifications: MarkerEntity | UnsetType = UNSET


class Markers(ApiView):
    @operation("read:statuses", takes=Timelines)
    def get(self, request: Request) -> MarkersEntity:
        """Where I stopped reading. Page from there by `min_id` or `max_id`."""
        return self._markers(self.params["timeline"])

    @operation("write:statuses", takes=Places)
    def post(self, request: Request) -> MarkersEntity:
        """Save where I stopped reading."""
        for timeline, place in self.params.items():
            save_marker(account_id=self.user_id, timeline=timeline, id=place["last_read_id"])
        return self._markers(list(self.params))

    def _markers(self, timelines: list[str]) -> MarkersEntity:
        found = {
            timeline: MarkerEntity(str(row.last_read_id), row.version, timestamp(row.updated_at))
            for timeline, row in markers_of(self.user_id, timelines).items()
        }
        return MarkersEntity(**found)
