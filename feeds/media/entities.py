"""Mastodon's MediaAttachment."""

from typing import Annotated, Self

from core.api.entities import Entity, Json, Url, about
from core.api.origins import Origin
from feeds.media.images import CachedImage

_ADDRESS = "It works for as long as the caller may see it. Null while a clip is converted."


class MediaAttachmentEntity(Entity, kw_only=True):
    """An image or a clip."""

    id: Annotated[str, about("What a post takes in `media_ids`.")]
    type: Annotated[str, about("`image`, `gifv`, `video` or `audio`.")]
    url: Annotated[Url | None, about(_ADDRESS)]
    preview_url: Annotated[
        Url | None, about("A smaller picture, or a clip's poster. Null while `url` is.")
    ]
    description: Annotated[str | None, about("Alt text, if it has any.")]
    meta: Annotated[
        Json, about("Sizes as `original` and `small`, and any `focus`. Empty while `url` is null.")
    ]
    blurhash: Annotated[str | None, about("A BlurHash to show until the picture loads.")]
    remote_url: Annotated[Url | None, about("Always null.")] = None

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
