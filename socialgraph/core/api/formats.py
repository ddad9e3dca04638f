"""How values are written in the API's answers."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
from django.template.defaultfilters import linebreaks_filter
from rest_framework import serializers
from rest_framework.renderers import BaseRenderer

Json = dict[str, Any]


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None
    # The hook turns lazy translations and DRF's error strings into text.
    _encode = msgspec.json.Encoder(enc_hook=lambda text: "".join(str(text))).encode

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return self._encode(data)


class EmptySerializer(serializers.Serializer[Any]):
    """`{}`, the answer to a write that has nothing to tell."""


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def html(text: str) -> str:
    """Plain text, escaped, as paragraphs."""
    return "".join(linebreaks_filter(text, autoescape=True).split("\n\n")) if text else ""
