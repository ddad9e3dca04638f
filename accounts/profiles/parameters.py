from django.utils.text import normalize_newlines
from rest_framework import serializers

from accounts.models import MAX_BIO_LENGTH, MAX_DISPLAY_NAME_LENGTH
from socialgraph.core.api.parameters import Flag, Parameters
from socialgraph.core.text.lengths import MaxCharacters


class ProfileFields(Parameters):
    display_name = serializers.CharField(
        required=False, allow_blank=True, validators=[MaxCharacters(MAX_DISPLAY_NAME_LENGTH)]
    )
    note = serializers.CharField(
        source="bio", required=False, allow_blank=True, validators=[MaxCharacters(MAX_BIO_LENGTH)]
    )
    locked = Flag(required=False, help_text="Unlocking approves the requests that are waiting.")
    hide_collections = Flag(source="hides_lists", required=False, help_text="Hide the two lists.")
    discoverable = Flag(required=False, help_text="Suggest the account to others.")

    def validate_note(self, note: str) -> str:
        return normalize_newlines(note)
