"""Mastodon's MediaAttachment."""

from typing import Annotated, Self

from msgspec import Meta

from core.api.entities import Entity, Json, Url
from core.api.origins import Origin
from feeds.media.images import CachedImage

_ADDRESS = "It works for as long as the caller may see it. Null while a clip is converted."


class MediaAttachmentEntity(Entity, kw_only=True):
    id: str
    type: Annotated[str, Meta(description="`image`, `gifv`, `video` or `audio`.")]
    url: Annotated[Url, Meta(description=_ADDRESS)] | None
    preview_url: Url | None
    description: str | None
    meta: Json
    blurhash: str | None
    remote_url: Url | None = None

    @classmethod
    def of(cls, image: CachedImage, origin: Origin, holder_id: int | None) -> Self:
        """An attachment whose addresses carry a pass for `holder_id`, if there is one."""
        is_ready = image.is_ready
        return cls(
            id=str(image.id),
            type=image.kind,
            url=origin.image(image.address, holder_id) if is_ready else None,
            preview_url=origin.image(image.preview_address, holder_id) if is_ready else None,
            description=image.description or None,
            meta=_meta(image) if is_ready else {},
            blurhash=image.blurhash or None,
        )


def _meta(image: CachedImage) -> Json:
    focus = {"focus": dict(zip("xy", image.focus, strict=True))} if image.focus else {}
    duration = {"duration": image.seconds} if image.is_clip else {}
    original, small = _size_json(image.width, image.height), _size_json(*image.preview_size)
    return {"original": original | duration, "small": small, **focus}


def _size_json(width: int, height: int) -> Json:
    return {"width": width, "height": height, "size": f"{width}x{height}", "aspect": width / height}
