"""The input of a post, for the API and for the pages."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from accounts.profiles.parameters import audience_field, visibility_field
from core.parameters import Flag, Id, Ids, Limited, Parameters
from core.text.languages import MAX_LANGUAGE_LENGTH, validate_language
from feeds.media.parameters import ImageDetails
from feeds.models import MAX_IMAGES, MAX_REF_LENGTH

MAX_KEY_LENGTH = 255


class Attached(Parameters):
    media_ids = Ids(source="image_ids", required=False, max_length=MAX_IMAGES, label=_("Images"))


class StatusContent(Attached):
    UNSUPPORTED: Sequence[str] = ("poll", "scheduled_at", "quoted_status_id")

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


class NewStatus(StatusContent):
    in_reply_to_id = Id(source="parent_id", required=False)
    visibility = visibility_field(help_text="By default mine or, if narrower, its parent's.")
    audience = audience_field()
    ref = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_REF_LENGTH,
        help_text="The caller's own reference. Whoever can read the post can read it.",
    )


class ImageChanges(ImageDetails):
    id = Id()


class Described(Attached):
    media_attributes = Limited(
        child=ImageChanges(), required=False, max_length=MAX_IMAGES, label=_("Description")
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        details = {each.pop("id"): each for each in given.pop("media_attributes", [])}
        return given | {"image_details": details}


class StatusChanges(StatusContent, Described):
    UNSUPPORTED = (*StatusContent.UNSUPPORTED, "ref")

    visibility = visibility_field(help_text="It cannot change. Asking for less is refused.")


class NewRepost(Parameters):
    visibility = visibility_field(help_text="By default, the original's.")
    audience = audience_field()


class Deletion(Parameters):
    delete_media = Flag(default=False, help_text="Else I can use its images again for a day.")


class StatusIds(Parameters):
    id = Ids(max_length=20, default=list, help_text="Also spelled `id[]`.")
