"""The input of a follow or a mute, for the API and for the pages."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from core.parameters import Flag, Ids, Parameters
from follows.models import MAX_DAILY_CAP
from follows.relations import services


class AccountIds(Parameters):
    id = Ids(max_length=services.MAX_AT_ONCE, default=list, help_text="Also spelled `id[]`.")


class FollowOptions(Parameters):
    UNSUPPORTED = ("languages",)

    reblogs = Flag(source="shows_reposts", required=False, help_text="Show its reposts in home.")
    notify = Flag(source="notifies", required=False, help_text="Notify me of its posts.")
    daily_cap = serializers.IntegerField(
        min_value=0,
        max_value=MAX_DAILY_CAP,
        required=False,
        help_text="Home shows only this many of its posts from each UTC day. 0 clears it.",
    )


LONGEST_MUTE_SECONDS = 10 * 365 * 24 * 60 * 60


class MuteTerms(Parameters):
    notifications = Flag(default=True, help_text="Hide its notifications too.")
    duration = serializers.IntegerField(
        min_value=0, max_value=LONGEST_MUTE_SECONDS, default=0, help_text="Seconds. 0 has no end."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        duration = timedelta(seconds=given["duration"])
        return {
            "hides_notifications": given["notifications"],
            "expires_at": timezone.now() + duration if duration else None,
        }
