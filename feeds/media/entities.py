"""Mastodon's MediaAttachment: the function that writes it, and the serializer that describes it."""

from typing import Any

from rest_framework import serializers

from feeds.media.pictures import Picture
from socialgraph.core.api.formats import Json


def attachment_json(picture: Picture, origin: str, holder_id: int | None) -> Json:
    """Its addresses carry a pass for `holder_id`, if there is one."""
    query = picture.pass_for(holder_id)
    focus = {"focus": dict(zip("xy", picture.focus, strict=True))} if picture.focus else {}
    return {
        "id": str(picture.id),
        "type": "image",
        "url": origin + picture.address + query,
        "preview_url": origin + picture.preview_address + query,
        "remote_url": None,
        "description": picture.description or None,
        "blurhash": None,
        "meta": {
            "original": _size_json(picture.width, picture.height),
            "small": _size_json(*picture.preview_size),
            **focus,
        },
    }


def _size_json(width: int, height: int) -> Json:
    return {"width": width, "height": height, "size": f"{width}x{height}", "aspect": width / height}


class MediaAttachmentSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    type = serializers.CharField()
    url = serializers.URLField(help_text="It works for as long as the caller may see the image.")
    preview_url = serializers.URLField()
    remote_url = serializers.URLField(allow_null=True)
    description = serializers.CharField(allow_null=True)
    blurhash = serializers.CharField(allow_null=True)
    meta = serializers.DictField()
