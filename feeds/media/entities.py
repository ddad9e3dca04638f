"""Mastodon's MediaAttachment."""

from typing import Annotated, Self

from msgspec import Meta

from core.api.entities import Entity, Json, Url
from core.api.origins import Origin
from feeds.media.images import CachedImage


class MediaAttachmentEntity(Entity, kw_only=True):
    id: str
    url: Annotated[Url, Meta(description="It works for as long as the caller may see the image.")]
    preview_url: Url
    description: str | None
    meta: Json
    blurhash: str | None
    type: str = "image"
    remote_url: Url | None = None

    @classmethod
    def of(cls, image: CachedImage, origin: Origin, holder_id: int | None) -> Self:
        """An attachment whose addresses carry a pass for `holder_id`, if there is one."""
        focus = {"focus": dict(zip("xy", image.focus, strict=True))} if image.focus else {}
        original, small = _size_json(image.width, image.height), _size_json(*image.preview_size)
        return cls(
            id=str(image.id),
            url=origin.image(image.address, holder_id),
            preview_url=origin.image(image.preview_address, holder_id),
            description=image.description or None,
            meta={"original": original, "small": small, **focus},
            blurhash=image.blurhash or None,
        )


def _size_json(width: int, height: int) -> Json:
    return {"width": width, "height": height, "size": f"{width}x{height}", "aspect": width / height}
