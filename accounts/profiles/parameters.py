from collections.abc import Iterable
from typing import Any

from django.utils.text import format_lazy, normalize_newlines
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.models import (
    FEED_VISIBILITIES,
    MAX_BIO_LENGTH,
    MAX_DISPLAY_NAME_LENGTH,
    MAX_FIELD_LENGTH,
    MAX_PROFILE_FIELDS,
)
from core.api.account_ids import AccountIds
from core.parameters import Flag, Parameters, Rows, Text


class SomeAccounts(Parameters):
    id = AccountIds(max_length=40, default=list, help_text="The accounts. Also spelled `id[]`.")


class NamedValue(Parameters):
    name = Text(
        MAX_FIELD_LENGTH,
        default="",
        help_text="Its label. A row with neither this nor a value is dropped.",
    )
    value = Text(MAX_FIELD_LENGTH, default="", help_text="Plain text, kept on one line.")


class NamedValues(Rows):
    child = NamedValue()

    def to_internal_value(self, data: Any) -> list[list[str]]:
        rows = super().to_internal_value(data)
        return stored_fields((row["name"], row["value"]) for row in rows)


def stored_fields(given: Iterable[tuple[str, str]]) -> list[list[str]]:
    """A profile's fields, each on one line, without the blank ones."""
    return [[" ".join(text.split()) for text in field] for field in given if any(field)]


class ProfileFields(Parameters):
    display_name = Text(
        MAX_DISPLAY_NAME_LENGTH, help_text="The name shown beside the username. Empty removes it."
    )
    note = Text(MAX_BIO_LENGTH, source="bio", help_text="The bio, as plain text.")
    fields_attributes = NamedValues(
        source="profile_fields",
        required=False,
        max_length=MAX_PROFILE_FIELDS,
        help_text="They replace the fields that there are.",
    )
    locked = Flag(required=False, help_text="Unlocking approves the requests that are waiting.")
    hide_collections = Flag(source="hides_lists", required=False, help_text="Hide the two lists.")
    discoverable = Flag(required=False, help_text="Suggest the account to others.")
    indexable = Flag(source="searchable", required=False, help_text="Let others search its posts.")

    def validate_note(self, note: str) -> str:
        return normalize_newlines(note)


def visibility_field(
    choices: Iterable[str] = FEED_VISIBILITIES, **options: Any
) -> serializers.ChoiceField:
    names = list(choices)
    refusal = format_lazy(_("Give one of these: {choices}."), choices=", ".join(names))
    return serializers.ChoiceField(
        names, required=False, error_messages={"invalid_choice": refusal}, **options
    )


def audience_field(choices: Iterable[str] = FEED_VISIBILITIES) -> serializers.ChoiceField:
    return visibility_field(
        choices,
        help_text="As `visibility`, which it overrides. Here `private` never stands for `mutuals`.",
    )
