"""Mastodon's MediaAttachment: the function that writes it, and the serializer that describes it."""

from typing import Any

from rest_framework import serializers

from feeds.media.pictures import Picture
from socialgraph.core.api.formats import Json


def attachment_json(picture: Picture, origin: str) -> Json:
    return {
        "id": str(picture.id),
        "type": "image",
        "url": origin + picture.address,
        "preview_url": origin + picture.preview_address,
        "remote_url": None,
        "description": picture.description or None,
        "blurhash": None,
        "meta": {
            "original": _size_json(picture.width, picture.height),
            "small": _size_json(*picture.preview_size),
        },
    }


def _size_json(width: int, height: int) -> Json:
    return {"width": width, "height": height, "size": f"{width}x{height}", "aspect": width / height}


class MediaAttachmentSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    type = serializers.CharField()
    url = serializers.URLField(help_text="Unless anyone may see the post, it works for an hour.")
    preview_url = serializers.URLField()
    remote_url = serializers.URLField(allow_null=True)
    description = serializers.CharField(allow_null=True)
    blurhash = serializers.CharField(allow_null=True)
    meta = serializers.DictField()
