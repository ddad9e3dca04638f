from django.utils.text import normalize_newlines
from rest_framework import serializers

from accounts import names
from accounts.models import MAX_BIO_LENGTH, MAX_DISPLAY_NAME_LENGTH
from core.api.account_ids import AccountId
from core.images.limits import MAX_BYTES
from core.parameters import Flag, Parameters, Text


class GroupFields(Parameters):
    FILE_BYTES = MAX_BYTES

    note = Text(MAX_BIO_LENGTH, source="bio", help_text="What it is for, as plain text.")
    locked = Flag(
        required=False,
        help_text="Approve each member, and keep its posts to members. Unlocking admits all who "
        "are waiting.",
    )
    avatar = serializers.FileField(required=False, help_text="Cropped to a square.")

    def validate_note(self, note: str) -> str:
        return normalize_newlines(note)


class NewGroup(GroupFields):
    display_name = Text(
        MAX_DISPLAY_NAME_LENGTH, required=True, help_text="Its name, in any script."
    )
    username = serializers.CharField(
        required=False,
        allow_blank=True,
        validators=names.VALIDATORS,
        help_text="Its address, for good. By default it is made from the name.",
    )


class GroupChanges(GroupFields):
    UNSUPPORTED = ("username",)

    display_name = Text(
        MAX_DISPLAY_NAME_LENGTH, allow_blank=False, help_text="Its name, in any script."
    )


class Member(Parameters):
    member_id = AccountId(help_text="The account that this is about.")
