"""The input of follows, mutes and notes, for the API and for the pages."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from core.api.account_ids import AccountIds
from core.parameters import Flag, Ids, Parameters, Text
from follows.models import MAX_DAILY_CAP, MAX_NOTE_LENGTH
from follows.relations import services

# On a page. Django reads 1,000 fields of a form at most.
MAX_SELECTED = 900


class Others(Parameters):
    id = AccountIds(
        max_length=services.MAX_AT_ONCE,
        default=list,
        help_text="The accounts. Also spelled `id[]`.",
    )


class Selection(Parameters):
    id = Ids(
        max_length=MAX_SELECTED,
        default=list,
        error_messages={"max_length": _("Tick {max_length} accounts at most.")},
    )


class NoteText(Parameters):
    comment = Text(
        MAX_NOTE_LENGTH,
        source="text",
        default="",
        label=_("Note"),
        help_text="The note. Empty removes it.",
    )

    def validate_comment(self, text: str) -> str:
        return normalize_newlines(text)


class FollowOptions(Parameters):
    UNSUPPORTED = ("languages",)

    reblogs = Flag(source="shows_reposts", required=False, help_text="Show its reposts in home.")
    notify = Flag(source="notifies", required=False, help_text="Notify me of its posts.")
    daily_cap = serializers.IntegerField(
        label=_("Posts a day"),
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
