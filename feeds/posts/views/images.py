from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response, patch_cache_control
from django.views.decorators.http import require_safe

from accounts.profiles.selectors import accounts_by_id
from feeds.media.images import pass_holder_id, storage_name
from feeds.models import Image
from feeds.posts.selectors.visibility import visible_posts

OPEN_KEPT_SECONDS = 60 * 60


@require_safe
def image_file(request: HttpRequest, size: str, name: str) -> HttpResponseBase:
    """A post's image, if anyone may see it now, or else the session's account or the pass's."""
    if (image := Image.objects.filter(name=name).first()) is None:
        raise Http404
    if _may_see(None, image):
        return file_response(request, size, name, max_age=OPEN_KEPT_SECONDS)
    viewer_ids = [request.user.pk, pass_holder_id(name, request.GET.get("pass", ""))]
    if any(_may_see(id, image) for id in accounts_by_id(list(filter(None, viewer_ids)))):
        return file_response(request, size, name)
    raise Http404


def file_response(request: HttpRequest, size: str, name: str, max_age: int = 0) -> HttpResponseBase:
    """An image's file. After `max_age` a browser asks again, and gets it only if it lacks it."""
    etag = f'"{name}"'
    try:
        response = get_conditional_response(request, etag) or FileResponse(
            default_storage.open(storage_name(size, name))
        )
    except FileNotFoundError:
        raise Http404 from None
    response["ETag"] = etag
    patch_cache_control(response, private=True, max_age=max_age, must_revalidate=True)
    return response


def _may_see(viewer_id: int | None, image: Image) -> bool:
    if image.post_id is None:
        return viewer_id == image.owner_id
    return bool(visible_posts(viewer_id, [image.post_id]))
