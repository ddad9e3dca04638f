"""How values are written in the API's answers."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from html import escape
from typing import Any

import msgspec
from django.utils.safestring import SafeString
from rest_framework import serializers
from rest_framework.renderers import BaseRenderer

Json = dict[str, Any]

_BLANK_LINES = re.compile("\n{2,}")


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None
    # The hook makes plain `str` of safe strings, lazy translations and DRF's error strings.
    _encode = msgspec.json.Encoder(enc_hook=lambda text: str.__str__(str(text))).encode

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
    """In UTC, to the millisecond. `isoformat` takes several times as long."""
    text: str = msgspec.to_builtins(moment.astimezone(UTC))
    return text[:23] + "Z" if moment.microsecond else text[:19] + ".000Z"


def html(text: str) -> str:
    """Text, escaped unless it is marked safe, as paragraphs. Django's filter is far slower."""
    if not text:
        return ""
    markup = text if isinstance(text, SafeString) else escape(text)
    if markup.isprintable():  # So it is one line.
        return f"<p>{markup}</p>"
    lines = markup.replace("\r\n", "\n").replace("\r", "\n")
    return "<p>" + _BLANK_LINES.sub("</p><p>", lines).replace("\n", "<br>") + "</p>"
