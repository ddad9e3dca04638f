"""What clients ask before anything else: the version, which picks their routes, and the limits."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from feeds.models import MAX_IMAGES, MAX_POST_LENGTH
from feeds.posts.text import LINK_LENGTH
from socialgraph import __version__
from socialgraph.core import sql
from socialgraph.core.api.views import ApiView, operation
from socialgraph.core.images import FORMATS, MAX_BYTES, MAX_PIXELS

VERSION = f"4.2.0 (compatible; socialgraph {__version__})"
CONFIGURATION = {
    "statuses": {
        "max_characters": MAX_POST_LENGTH,
        "max_media_attachments": MAX_IMAGES,
        "characters_reserved_per_url": LINK_LENGTH,
    },
    "media_attachments": {
        "supported_mime_types": [f"image/{name.lower()}" for name in (*FORMATS, "HEIC")],
        "image_size_limit": MAX_BYTES,
        "image_matrix_limit": MAX_PIXELS,
    },
}


class InstanceSerializer(serializers.Serializer[Any]):
    uri = serializers.CharField()
    title = serializers.CharField()
    version = serializers.CharField()
    urls = serializers.DictField()
    stats = serializers.DictField(child=serializers.IntegerField(), help_text="Estimates.")
    configuration = serializers.DictField()


class Instance(ApiView):
    @operation(anonymous=True, gives=InstanceSerializer)
    def get(self, request: Request) -> Response:
        """The site's version and limits."""
        accounts, posts = map(sql.estimated_rows, ("account", "post"))
        return Response(
            {
                "uri": request.get_host(),
                "title": "socialgraph",
                "version": VERSION,
                "urls": {"streaming_api": ""},
                "stats": {"user_count": accounts, "status_count": posts, "domain_count": 0},
                "configuration": CONFIGURATION,
            }
        )


class InstanceV2Serializer(serializers.Serializer[Any]):
    domain = serializers.CharField()
    title = serializers.CharField()
    version = serializers.CharField()
    configuration = serializers.DictField()


class InstanceV2(ApiView):
    @operation(anonymous=True, gives=InstanceV2Serializer)
    def get(self, request: Request) -> Response:
        """The same, for newer clients."""
        names = {"domain": request.get_host(), "title": "socialgraph", "version": VERSION}
        return Response({**names, "configuration": {**CONFIGURATION, "urls": {"streaming": None}}})
