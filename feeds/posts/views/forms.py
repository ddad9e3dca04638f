"""Reads the composer's form, of a post or of a message.

With a script, each image is stored as soon as it is chosen. Without, they come with the form.
"""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from msgspec.structs import replace

from core.errors import Refused
from core.web.actions import wants_parts
from core.web.pages import signed_in_id, validated
from feeds.media import services as media
from feeds.media.images import CachedImage
from feeds.models import MAX_IMAGES, Image
from feeds.posts.parameters import Attached, Described
from feeds.posts.views.drafts import Draft


def content_of(parameters: type[Attached], request: HttpRequest, draft: Draft) -> dict[str, Any]:
    """The form's fields, as a service takes them. Raises `Refused`."""
    described = validated(Described, request.POST)["image_details"]
    ids = [image.id for image in draft.images]
    return validated(parameters, request.POST) | {"image_ids": ids, "image_details": described}


def take_images(request: HttpRequest, draft: Draft) -> None:
    """Give the draft the images that the form keeps, and its files. Raises `Refused`."""
    owner_id, form, files = signed_in_id(request), request.POST, request.FILES.getlist("images")
    kept = validated(Attached, form).get("image_ids", [])
    stored = Image.objects.filter(owner_id=owner_id).in_bulk(kept)
    ids, texts = (form.getlist(f"media_attributes[][{name}]") for name in ("id", "description"))
    typed = dict(zip(ids, texts, strict=False))
    found = [
        replace(CachedImage.of(stored[id]), description=typed.get(str(id), stored[id].description))
        for id in kept
        if id in stored
    ]
    faults = [_("An image of this draft has expired. Add it again.")] * (len(found) < len(kept))
    new: list[CachedImage] = []
    for file in files:
        try:
            if len(found) + len(new) == MAX_IMAGES:
                raise Refused(_("A post can have %(limit)d images at most."), limit=MAX_IMAGES)
            new.append(media.upload(owner_id=owner_id, file=file))
        except Refused as refusal:
            faults.append(f"{file.name}: {refusal}")
    # A script asks again for a clip that is not ready.
    draft.images = found + (new if wants_parts(request) else media.awaited(new))
    if faults:
        raise Refused(" ".join(faults))
