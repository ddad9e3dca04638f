"""The input of a post, for the API and for the pages."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.models import QuotePolicy, Visibility
from accounts.profiles.parameters import audience_field, visibility_field
from core.parameters import Flag, Id, Ids, Limited, Parameters, Text, is_set
from core.text.languages import MAX_LANGUAGE_LENGTH, validate_language
from feeds.media.parameters import ImageDetails
from feeds.models import MAX_IMAGES, MAX_REF_LENGTH, ReplyPolicy
from feeds.posts.services.polls import MAX_OPTION_LENGTH, MAX_OPTIONS, cleaned

MAX_KEY_LENGTH = 255


class Attached(Parameters):
    media_ids = Ids(source="image_ids", required=False, max_length=MAX_IMAGES, label=_("Images"))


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
    multiple = Flag(required=False)
    hide_totals = Flag(required=False, help_text="Until it ends.")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        """Empty if it has no option: forms and apps send the rest regardless."""
        is_blank = not is_set(data)
        terms: dict[str, Any] = {} if is_blank else super().to_internal_value(data)
        return terms if terms and cleaned(terms["options"]) else {}


class Policies(Parameters):
    quote_approval_policy = serializers.ChoiceField(
        QuotePolicy.values, source="quote_policy", required=False, help_text="By default, mine."
    )
    reply_policy = serializers.ChoiceField(
        ReplyPolicy.values,
        required=False,
        help_text="Its addressees always may.",
    )


class WholeStatus(StatusContent, Policies):
    poll = PollTerms(required=False, label=_("Poll"))


class NewTime(Parameters):
    scheduled_at = serializers.DateTimeField(
        source="due_at", label=_("Send later"), help_text="Within two years."
    )


class NewStatus(WholeStatus):
    in_reply_to_id = Id(source="parent_id", required=False)
    quoted_status_id = Id(source="quoted_id", required=False)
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
        help_text="The caller's own reference. Whoever can read the post can read it.",
    )


class NewPost(NewStatus):
    """From the pages' composer, which never makes a message."""

    visibility = visibility_field()


class ImageChanges(ImageDetails):
    id = Id()


class Described(Attached):
    media_attributes = Limited(
        child=ImageChanges(), required=False, max_length=MAX_IMAGES, label=_("Description")
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        details = {each.pop("id"): each for each in given.pop("media_attributes", [])}
        return given | {"image_details": details}


class StatusChanges(WholeStatus, Described):
    UNSUPPORTED = ("scheduled_at", "ref")

    visibility = visibility_field(
        Visibility.values, help_text="It cannot change. Asking for less is refused."
    )


class NewRepost(Parameters):
    visibility = visibility_field(help_text="By default, the original's.")
    audience = audience_field()


class Deletion(Parameters):
    delete_media = Flag(default=False, help_text="Else I can use its images again for a day.")


class StatusIds(Parameters):
    id = Ids(max_length=20, default=list, help_text="Also spelled `id[]`.")
