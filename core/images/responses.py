from collections.abc import Callable

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response, patch_cache_control


def file_response(request: HttpRequest, stored_as: str, max_age: int = 0) -> HttpResponseBase:
    name = stored_as.rpartition("/")[2]
    return unless_held(
        request, name, max_age, lambda: FileResponse(default_storage.open(stored_as))
    )


def unless_held(
    request: HttpRequest, name: str, max_age: int, respond: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """After `max_age` a browser asks again, and gets the file of this name only if it lacks it."""
    etag = f'"{name}"'
    try:
        response = get_conditional_response(request, etag) or respond()
    except FileNotFoundError:
        raise Http404 from None
    response["ETag"] = etag
    patch_cache_control(response, private=True, max_age=max_age, must_revalidate=True)
    return response
