from django.http import HttpRequest, HttpResponseBase

from core.clips.responses import ranged_response
from core.images.responses import file_response, unless_held
from feeds.media.files import CLIPS
from feeds.media.images import storage_name
from feeds.models import Image


def media_response(
    request: HttpRequest, image: Image, size: str, max_age: int = 0
) -> HttpResponseBase:
    """`size` is `full`, `preview` or `clip`."""
    if size != "clip":
        return file_response(request, storage_name(size, image.name), max_age)
    file = CLIPS.opened(image.stored_as, image.size)
    kind = "audio/mp4" if image.kind == Image.Kind.AUDIO else "video/mp4"
    return unless_held(
        request, image.stored_as, max_age, lambda: ranged_response(request, file, image.size, kind)
    )
