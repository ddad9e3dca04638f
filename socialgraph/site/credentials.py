"""The token's own account, which counts its follow requests and so needs more than `accounts`."""

from typing import Any

from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import MAX_BIO_LENGTH, MAX_DISPLAY_NAME_LENGTH
from accounts.profiles.entities import CredentialAccountSerializer, credential_account_json
from accounts.profiles.selectors import account_by_id
from accounts.profiles.services import update_profile
from follows.relations.selectors import request_count
from socialgraph.core.api.parameters import Flag, Parameters
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.images import MAX_BYTES


class CredentialsView(ApiView):
    def own_account(self) -> Response:
        account = account_by_id(self.user_id)
        waiting = request_count(account)
        return Response(credential_account_json(account, self.origin, follow_requests=waiting))


class VerifyCredentials(CredentialsView):
    @operation("read:accounts", "profile", gives=CredentialAccountSerializer)
    def get(self, request: Request) -> Response:
        """The token's own account."""
        return self.own_account()


class PostingDefaults(Parameters):
    privacy = serializers.ChoiceField(
        ["public"],
        required=False,
        error_messages={"invalid_choice": _("This site keeps no default. Give it with each post.")},
    )


class ProfileChanges(Parameters):
    FILE_BYTES = 2 * MAX_BYTES

    display_name = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_DISPLAY_NAME_LENGTH
    )
    note = serializers.CharField(
        source="bio", required=False, allow_blank=True, max_length=MAX_BIO_LENGTH
    )
    avatar = serializers.FileField(required=False, help_text="Cropped to a square.")
    header = serializers.FileField(required=False, help_text="Cropped to 1500 by 500.")
    locked = Flag(required=False, help_text="Unlocking approves the requests that are waiting.")
    hide_collections = Flag(source="hides_lists", required=False, help_text="Hide my two lists.")

    discoverable = Flag(required=False, help_text="Suggest me to others.")
    source = PostingDefaults(required=False)  # type: ignore[assignment]  # The metaclass moves it aside.

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if name != "source"}

    def validate_note(self, note: str) -> str:
        return normalize_newlines(note)


class UpdateCredentials(CredentialsView):
    @operation("write:accounts", takes=ProfileChanges, gives=CredentialAccountSerializer)
    def patch(self, request: Request) -> Response:
        """Change my profile. What is not sent stays as it is."""
        update_profile(account_id=self.user_id, **self.params)
        return self.own_account()
