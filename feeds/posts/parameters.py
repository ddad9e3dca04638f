"""The input of a post, for the API and for the pages."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.models import FEED_VISIBILITIES, QuotePolicy, Visibility
from accounts.profiles.parameters import audience_field, visibility_field
from core.api.account_ids import AccountIds
from core.parameters import Flag, Id, Ids, Limited, Parameters, Text, is_set
from core.text.languages import MAX_LANGUAGE_LENGTH, validate_language
from feeds.media.parameters import ImageDetails
from feeds.models import MAX_IMAGES, MAX_REF_LENGTH, MAX_TOPICS, ReplyPolicy
from feeds.posts.services.ids import EARLIEST
from feeds.posts.services.polls import MAX_OPTION_LENGTH, MAX_OPTIONS, cleaned

MAX_KEY_LENGTH = 255
# A product stamps a post as it happens, by a clock of its own, and that is no history.
AS_GOOD_AS_NOW = timedelta(minutes=1)


class Attached(Parameters):
    media_ids = Ids(
        source="image_ids",
        required=False,
        max_length=MAX_IMAGES,
        label=_("Images"),
        help_text="Uploads of mine that are in no other post.",
    )


class StatusContent(Attached):
    status = serializers.CharField(
        source="text",
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="With the warning, as long as `instance` allows. A link counts as 23 at most.",
    )
    spoiler_text = serializers.CharField(
        source="warning", required=False, allow_blank=True, help_text="A content warning."
    )
    sensitive = Flag(required=False, help_text="Hide the images until they are asked for.")
    language = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_LANGUAGE_LENGTH,
        validators=[validate_language],
        help_text="A BCP 47 tag.",
    )


class PollTerms(Parameters):
    options = Limited(
        child=Text(MAX_OPTION_LENGTH),
        max_length=MAX_OPTIONS,
        default=list,
        help_text="Two or more.",
    )
    expires_in = serializers.IntegerField(
        required=False, help_text="Seconds, from 300 to a month. An edit can leave it out."
    )
    multiple = Flag(required=False, help_text="Let a voter choose several.")
    hide_totals = Flag(required=False, help_text="Hide the totals until it ends.")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        """Empty if it has no option: forms and apps send the rest regardless."""
        is_blank = not is_set(data)
        terms: dict[str, Any] = {} if is_blank else super().to_internal_value(data)
        return terms if terms and cleaned(terms["options"]) else {}


class Policies(Parameters):
    quote_approval_policy = serializers.ChoiceField(
        QuotePolicy.values,
        source="quote_policy",
        required=False,
        help_text="Who may quote it. By default, as I have set.",
    )
    reply_policy = serializers.ChoiceField(
        ReplyPolicy.values,
        required=False,
        help_text="Who may reply. Its addressees always may.",
    )


class WholeStatus(StatusContent, Policies):
    poll = PollTerms(required=False, label=_("Poll"), help_text="A poll to go with it.")


class NewTime(Parameters):
    scheduled_at = serializers.DateTimeField(
        source="due_at", label=_("Send later"), help_text="Within two years."
    )


class NewStatus(WholeStatus):
    in_reply_to_id = Id(source="parent_id", required=False, help_text="The post that it answers.")
    quoted_status_id = Id(source="quoted_id", required=False, help_text="The post that it quotes.")
    to: serializers.ListField = AccountIds(
        source="topic_ids",
        required=False,
        max_length=MAX_TOPICS,
        help_text="Topics to send it to. If one is locked, it is for their followers alone.",
    )
    scheduled_at = serializers.DateTimeField(
        source="due_at", required=False, label=_("Send later"), help_text="Within two years."
    )
    visibility = visibility_field(
        Visibility.values, help_text="By default mine or, if narrower, its parent's."
    )
    audience = audience_field(Visibility.values)
    ref = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_REF_LENGTH,
        help_text="My own reference, unique among my posts: a repeat gives the first. Whoever can "
        "read the post can read it.",
    )


class NewPost(NewStatus):
    """From the pages' composer, which never makes a message."""

    visibility = visibility_field([*FEED_VISIBILITIES, Visibility.TOPICS.value])
    to = Ids(source="topic_ids", required=False, max_length=MAX_TOPICS)


@extend_schema_field({"type": "object", "additionalProperties": {}})
class Data(serializers.Field[Any, Any, Any, Any]):
    """A JSON object, as the text that is stored. The services check it."""

    def __init__(self) -> None:
        about = "With a service key: any JSON object of up to 8 KB. With it, no text is needed."
        super().__init__(required=False, help_text=about)

    def to_internal_value(self, data: Any) -> str:
        return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


class PastTime(serializers.DateTimeField):
    def __init__(self, **options: Any) -> None:
        super().__init__(default_timezone=UTC, **options)

    def to_internal_value(self, value: Any) -> datetime:
        time, now = super().to_internal_value(value), timezone.now()
        if not EARLIEST <= time <= now + AS_GOOD_AS_NOW:
            raise serializers.ValidationError(_("Give a time from 2008 until now."))
        return min(time, now)


class NewActivity(NewStatus):
    """From the API, where a service key can give more."""

    REFUSES_UNKNOWN_FROM_KEYS = True

    data = Data()  # type: ignore[assignment]  # The metaclass takes fields off the class.
    created_at = PastTime(
        required=False,
        help_text="With a service key: its time, from 2008 on. If that is over a minute ago, it "
        "takes its place in feeds and nobody is told.",
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if "created_at" not in given:
            return given
        if "due_at" in given:
            raise serializers.ValidationError({"created_at": _("A scheduled post cannot have it.")})
        return given | {"is_backdated": given["created_at"] < timezone.now() - AS_GOOD_AS_NOW}


class ImageChanges(ImageDetails):
    id = Id(help_text="One of the post's images.")


class Described(Attached):
    media_attributes = Limited(
        child=ImageChanges(),
        required=False,
        max_length=MAX_IMAGES,
        label=_("Description"),
        help_text="New details for its images.",
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        details = {each.pop("id"): each for each in given.pop("media_attributes", [])}
        return given | {"image_details": details}


class StatusChanges(WholeStatus, Described):
    UNSUPPORTED = ("scheduled_at", "ref", "to", "created_at")
    NOT_SUPPORTED = _("An edit cannot change it.")

    visibility = visibility_field(
        Visibility.values, help_text="It cannot change. Asking for less is refused."
    )


class ActivityChanges(StatusChanges):
    data = Data()  # type: ignore[assignment]  # As in `NewActivity`.


class NewRepost(Parameters):
    visibility = visibility_field(help_text="By default, the original's.")
    audience = audience_field()


class Deletion(Parameters):
    delete_media = Flag(default=False, help_text="Else I can use its images again for a day.")


class StatusIds(Parameters):
    id = Ids(max_length=20, default=list, help_text="The posts. Also spelled `id[]`.")
