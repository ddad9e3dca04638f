"""Images that anyone may see: avatars, headers and the logo. A name never changes its content."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO
from uuid import uuid4

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from core.errors import Refused
from core.images import storage
from core.images.processing import Processed, process

SIZES = {"avatar": (400, 400), "header": (1500, 500), "logo": (512, 512)}


@contextmanager
def stored(files: Mapping[str, IO[bytes] | None]) -> Iterator[dict[str, str]]:
    """Each file's new name, by its kind, and "" for `None`. If the block fails, they go again."""
    names, contents = dict.fromkeys(files, ""), {}
    for kind, file in files.items():
        if file is not None:
            made = _cropped(kind, file)
            names[kind] = f"{uuid4().hex}.{made.extension}"
            contents[_storage_name(names[kind])] = made.full
    with storage.saving(contents):
        yield names


def discard(names: Iterable[str]) -> None:
    """Delete these images, inside a write. The files go once it has committed."""
    storage.discard(map(_storage_name, filter(None, names)))


def address(name: str) -> str:
    return f"/media/pictures/{name}" if name else ""


@require_safe
@cache_control(public=True, max_age=365 * 24 * 60 * 60, immutable=True)
def public_image(request: HttpRequest, name: str) -> FileResponse:
    try:
        return FileResponse(default_storage.open(_storage_name(name)))
    except FileNotFoundError:
        raise Http404 from None


def _cropped(kind: str, file: IO[bytes]) -> Processed:
    try:
        return process(file, *SIZES[kind])
    except Refused as refusal:
        raise type(refusal)(refusal, parameter=kind) from None


def _storage_name(name: str) -> str:
    return f"pictures/{name[:2]}/{name}"
