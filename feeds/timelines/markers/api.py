from typing import Annotated

from msgspec import UNSET, UnsetType
from rest_framework import serializers
from rest_framework.request import Request

from core.api.entities import Entity, Timestamp, about
from core.api.views import ApiView, operation
from core.parameters import Distinct, Id, Parameters
from core.text.times import timestamp
from feeds.timelines.markers.selectors import markers_of
from feeds.timelines.markers.services import save_marker


class Timelines(Parameters):
    timeline = Distinct(
        child=serializers.ChoiceField(["home", "notifications"]),
        max_length=10,
        default=list,
        help_text="Which markers to give. With none, the answer is empty.",
    )


class Place(Parameters):
    last_read_id = Id(help_text="The id up to which I have read. It can move back.")


class Places(Parameters):
    home = Place(required=False, help_text="Its id is a post's.")
    notifications = Place(required=False, help_text="Those above its id count as unread.")


class MarkerEntity(Entity):
    """How far I have read, on any device."""

    last_read_id: Annotated[str, about("A post's id or a notification's.")]
    version: Annotated[int, about("It starts at 1, and rises each time the marker moves.")]
    updated_at: Annotated[Timestamp, about("When it last moved.")]


class MarkersEntity(Entity):
    """The markers that were asked for or sent."""

    home: Annotated[MarkerEntity | UnsetType, about("Left out unless it was named and is set.")] = (
        UNSET
    )
    notifications: Annotated[
        MarkerEntity | UnsetType, about("As `home`. Those above it count as unread.")
    ] = UNSET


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
