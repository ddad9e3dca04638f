"""Static files under a fingerprint, so that a browser keeps them for good, with no build step.

One fingerprint covers them all. It is a folder in the address, so a script's imports have it too.
"""

import hashlib
import re
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware

_FINGERPRINTED = re.compile(rf"{settings.STATIC_URL}([0-9a-f]{{12}})/(.*)")


@cache
def fingerprint() -> str:
    digest = hashlib.sha256()
    files = (file for finder in finders.get_finders() for file in finder.list(None))
    for name, storage in sorted(files, key=lambda file: file[0]):
        with storage.open(name) as file:
            digest.update(name.encode() + file.read())
    return digest.hexdigest()[:12]


def lasting_address(name: str) -> str:
    """A file's address with no fingerprint, for whoever stores it."""
    return f"{settings.STATIC_URL}{name}"


class Storage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        return super().url(f"{fingerprint()}/{name}")


class Middleware(WhiteNoiseMiddleware):  # type: ignore[misc]  # It ships no types.
    """Under another release's fingerprint a file is served too, but is not kept."""

    def __call__(self, request: HttpRequest) -> Any:
        if not (found := _FINGERPRINTED.fullmatch(request.path_info)):
            return super().__call__(request)
        request.path_info = lasting_address(found[2])
        response: HttpResponseBase = super().__call__(request)
        if response.status_code == 200 and found[1] == fingerprint():
            response["Cache-Control"] = f"max-age={self.FOREVER}, public, immutable"
        return response
