"""How values are written in the API's answers."""

from collections.abc import Mapping
from typing import Any

import msgspec
from rest_framework.renderers import BaseRenderer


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
