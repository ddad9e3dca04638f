from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from feeds.media.pictures import SIGNED_SECONDS, is_valid_pass, storage_name
from feeds.models import Image
from feeds.posts.selectors import visible_entries


@require_safe
@cache_control(private=True, max_age=SIGNED_SECONDS)
def image_file(request: HttpRequest, size: str, name: str) -> FileResponse:
    """For whoever has a pass, which only a reader of its post is given, or for all if all may."""
    row = Image.objects.filter(name=name).first()
    if row is None or not (
        is_valid_pass(name, request.GET.get("pass", ""))
        or (row.post_id and visible_entries(None, [row.post_id]))
    ):
        raise Http404
    try:
        return FileResponse(default_storage.open(storage_name(size, name)))
    except FileNotFoundError:
        raise Http404 from None
