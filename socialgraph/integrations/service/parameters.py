"""The input of a service key's own routes. They name accounts by bare external ids."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts import names
from accounts.models import MAX_PROFILE_FIELDS, Visibility
from accounts.oauth.scopes import SCOPES
from accounts.profiles.parameters import NamedValue, NamedValues, ProfileFields, visibility_field
from core.api.account_ids import EXTERNAL_ID_RULE
from core.parameters import Distinct, Flag, Limited, StrictParameters
from core.text.tokens import EXTERNAL_ID
from feeds.models import MAX_REF_LENGTH, MAX_TOPICS
from feeds.posts.parameters import ActivityChanges, Data, PastTime
from follows.relations.parameters import FollowOptions
from socialgraph.front.limits import LARGEST_HISTORY

MAX_AT_ONCE = 1_000
LONGEST_TOKEN_SECONDS = 60 * 60
# Each names one area. A page's script must not be able to change or delete its account.
MINTED_SCOPES = [
    scope for scope in SCOPES if scope.startswith(("read:", "write:")) and scope != "write:accounts"
]


class ExternalId(serializers.RegexField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            f"^{EXTERNAL_ID}$", error_messages={"invalid": EXTERNAL_ID_RULE}, **options
        )


class StrictNamedValue(StrictParameters, NamedValue):
    pass


class AccountFields(StrictParameters, ProfileFields):
    kind = serializers.ChoiceField(
        ["person", "topic"],
        required=False,
        help_text="A topic is something to follow that is not a person. It cannot change later.",
    )
    username = serializers.CharField(
        required=False,
        validators=names.VALIDATORS,
        help_text="Unique on the site. By default a new account gets a random one.",
    )
    fields_attributes = NamedValues(
        child=StrictNamedValue(),
        source="profile_fields",
        required=False,
        max_length=MAX_PROFILE_FIELDS,
        help_text="They replace the fields that there are.",
    )
    suspended = Flag(required=False, help_text="Hide it and all that it has, until this is undone.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        kind = given.pop("kind", None)
        return given | {"is_topic": kind and kind == "topic"}


class NewFollow(StrictParameters, FollowOptions):
    follower = ExternalId(help_text="The external id of the one who follows.")
    followee = ExternalId(help_text="The external id of the person or topic that is followed.")


class NewFollows(StrictParameters):
    follows = Limited(child=NewFollow(), max_length=MAX_AT_ONCE, help_text="In order.")


class PastPost(StrictParameters):
    account = ExternalId(help_text="Its author's external id.")
    ref = serializers.CharField(
        max_length=MAX_REF_LENGTH, help_text="Unique for its author. A repeat changes nothing."
    )
    created_at = PastTime(help_text="From 2008 until now. With no offset, it is in UTC.")
    status = serializers.CharField(
        source="text",
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="Its text.",
    )
    data = Data()  # type: ignore[assignment]  # The metaclass takes fields off the class.
    to = Distinct(
        child=ExternalId(), required=False, max_length=MAX_TOPICS, help_text="Topics' external ids."
    )
    visibility = visibility_field(
        [each for each in Visibility.values if each != Visibility.DIRECT],
        help_text="By default, its author's.",
    )


class History(StrictParameters):
    BODY_BYTES = LARGEST_HISTORY

    posts = Limited(child=PastPost(), max_length=MAX_AT_ONCE, help_text="In any order.")


class PostChanges(StrictParameters, ActivityChanges):
    pass


class TokenTerms(StrictParameters):
    scopes = Distinct(
        child=serializers.ChoiceField(
            MINTED_SCOPES,
            error_messages={
                "invalid_choice": _(
                    "Give narrow ones, such as read:statuses or write:follows, but not "
                    "write:accounts."
                )
            },
        ),
        default=["read:statuses"],
        allow_empty=False,
        max_length=len(MINTED_SCOPES),
        help_text="By default it can read feeds and their streams.",
    )
    expires_in = serializers.IntegerField(
        min_value=1, max_value=LONGEST_TOKEN_SECONDS, default=900, help_text="Seconds."
    )
