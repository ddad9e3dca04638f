"""Images for any reader: avatars, headers and the logo. A name never changes its content."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO
from uuid import uuid4

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from core.errors import Refused
from core.images import storage
from core.images.processing import Processed, process
from core.images.responses import file_response
from core.policy import site_policy

SIZES = {"avatar": (400, 400), "header": (1500, 500), "logo": (512, 512)}
KEPT_SECONDS = 365 * 24 * 60 * 60


@contextmanager
def stored(files: Mapping[str, IO[bytes] | None]) -> Iterator[dict[str, str]]:
    """Each file's new name, by its kind, and "" for `None`. If the block fails, they go again."""
    names, contents = dict.fromkeys(files, ""), {}
    for kind, file in files.items():
        if file is not None:
            made = _cropped(kind, file)
            names[kind] = f"{uuid4().hex}.{made.extension}"
            contents[storage_name(names[kind])] = made.full
    with storage.saving(contents):
        yield names


def discard(names: Iterable[str]) -> None:
    """Delete these images, inside a write. The files go once it has committed."""
    storage.discard(map(storage_name, filter(None, names)))


def address(name: str) -> str:
    return f"/media/pictures/{name}" if name else ""


@require_safe
def public_image(request: HttpRequest, name: str) -> HttpResponseBase:
    response = file_response(request, storage_name(name))
    if not site_policy().is_for_members:
        response["Cache-Control"] = f"public, max-age={KEPT_SECONDS}, immutable"
    return response


def _cropped(kind: str, file: IO[bytes]) -> Processed:
    try:
        return process(file, *SIZES[kind])
    except Refused as refusal:
        raise type(refusal)(refusal, parameter=kind) from None


def storage_name(name: str) -> str:
    return f"pictures/{name[:2]}/{name}"
