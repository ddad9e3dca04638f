"""The token's own account, which counts its follow requests and so needs more than `accounts`."""

from typing import Annotated

from rest_framework import serializers
from rest_framework.request import Request

from accounts.models import QuotePolicy
from accounts.profiles.entities import AccountEntity, mastodon_visibility
from accounts.profiles.parameters import ProfileFields, audience_field, visibility_field
from accounts.profiles.selectors import account_by_id
from accounts.profiles.services import update_profile
from accounts.states import account_states
from core.api.entities import Json, about
from core.api.views import ApiView, operation
from core.images.limits import MAX_BYTES
from core.parameters import Parameters
from follows.relations.selectors import request_count


class CredentialAccountEntity(AccountEntity, kw_only=True):
    """My own account, with what only I see."""

    source: Annotated[
        Json, about("My bio and fields as typed, my defaults, and `follow_requests_count`.")
    ]
    role: Annotated[Json, about("Always a blank role, even for staff.")]


class CredentialsView(ApiView):
    def own_account(self) -> CredentialAccountEntity:
        account = account_by_id(self.user_id)
        source = {
            "note": account.bio,
            "fields": [{"name": name, "value": value} for name, value in account.profile_fields],
            "privacy": mastodon_visibility(account.default_visibility),
            "audience": account.default_visibility,
            "quote_policy": account_states([account.id])[account.id].quote_policy,
            "sensitive": False,
            "language": "",
            "follow_requests_count": request_count(account),
            "hide_collections": account.hides_lists,
            "discoverable": account.discoverable,
            "indexable": account.searchable,
        }
        role = {"id": "0", "name": "", "color": "", "permissions": "0", "highlighted": False}
        return CredentialAccountEntity.of(account, self.origin, source=source, role=role)


class VerifyCredentials(CredentialsView):
    @operation("read:accounts", "profile")
    def get(self, request: Request) -> CredentialAccountEntity:
        """The token's own account."""
        return self.own_account()


class PostingDefaults(Parameters):
    UNSUPPORTED = ("sensitive", "language")

    privacy = visibility_field(help_text="`private` leaves a default of `mutuals` as it is.")
    audience = audience_field()
    quote_policy = serializers.ChoiceField(
        QuotePolicy.values, required=False, help_text="Who may quote my new posts."
    )


class ProfileChanges(ProfileFields):
    FILE_BYTES = 2 * MAX_BYTES
    UNSUPPORTED = ("bot",)

    avatar = serializers.FileField(required=False, help_text="Cropped to a square.")
    header = serializers.FileField(required=False, help_text="Cropped to 1500 by 500.")
    source = PostingDefaults(required=False, help_text="The defaults for my new posts.")  # type: ignore[assignment]  # The metaclass moves it aside.


class UpdateCredentials(CredentialsView):
    @operation("write:accounts", takes=ProfileChanges)
    def patch(self, request: Request) -> CredentialAccountEntity:
        """Change my profile. What is not sent stays as it is."""
        defaults = self.params.pop("source", {})
        shown = mastodon_visibility(account_by_id(self.user_id).default_visibility)
        if "quote_policy" in defaults:
            self.params["quote_policy"] = defaults["quote_policy"]
        if "audience" in defaults:
            self.params["default_visibility"] = defaults["audience"]
        elif defaults.get("privacy", shown) != shown:  # An app sends back what it was shown.
            self.params["default_visibility"] = defaults["privacy"]
        update_profile(account_id=self.user_id, **self.params)
        return self.own_account()


class Preferences(ApiView):
    @operation("read:accounts")
    def get(self, request: Request) -> Json:
        """My defaults, under Mastodon's keys. Those for visibility and quotes can be changed."""
        account = account_states([self.user_id])[self.user_id]
        return {
            "posting:default:visibility": mastodon_visibility(account.default_visibility),
            "posting:default:quote_policy": account.quote_policy,
            "posting:default:sensitive": False,
            "posting:default:language": None,
            "reading:expand:media": "default",
            "reading:expand:spoilers": False,
        }
