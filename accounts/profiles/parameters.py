from typing import Any

from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.models import MAX_BIO_LENGTH, MAX_DISPLAY_NAME_LENGTH, Visibility
from core.parameters import Flag, Parameters, Text


class ProfileFields(Parameters):
    display_name = Text(MAX_DISPLAY_NAME_LENGTH)
    note = Text(MAX_BIO_LENGTH, source="bio")
    locked = Flag(required=False, help_text="Unlocking approves the requests that are waiting.")
    hide_collections = Flag(source="hides_lists", required=False, help_text="Hide the two lists.")
    discoverable = Flag(required=False, help_text="Suggest the account to others.")

    def validate_note(self, note: str) -> str:
        return normalize_newlines(note)


def visibility_field(**options: Any) -> serializers.ChoiceField:
    refusal = _('This site has no "{input}" posts. Give public, unlisted, private or mutuals.')
    return serializers.ChoiceField(
        Visibility.values, required=False, error_messages={"invalid_choice": refusal}, **options
    )


def audience_field() -> serializers.ChoiceField:
    return visibility_field(
        help_text="As `visibility`, which it overrides. Here `private` never stands for `mutuals`."
    )
