from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from accounts.profiles.selectors import accounts_by_id
from core.images.passes import pass_holder_id
from core.images.responses import file_response
from core.policy import site_policy
from core.web.pages import for_readers
from feeds.media.images import storage_name
from feeds.models import Image
from feeds.posts.selectors.visibility import visible_posts

OPEN_KEPT_SECONDS = 60 * 60


@for_readers
@require_safe
def image_file(request: HttpRequest, size: str, name: str) -> HttpResponseBase:
    """A post's image, if anyone may see it now, or else the session's account or the pass's."""
    if (image := Image.objects.filter(name=name).first()) is None:
        raise Http404
    if not site_policy().is_for_members and _may_see(None, image):
        return file_response(request, storage_name(size, name), max_age=OPEN_KEPT_SECONDS)
    viewer_ids = [request.user.pk, pass_holder_id(name, request.GET.get("pass", ""))]
    if any(_may_see(id, image) for id in accounts_by_id(list(filter(None, viewer_ids)))):
        return file_response(request, storage_name(size, name))
    raise Http404


def _may_see(viewer_id: int | None, image: Image) -> bool:
    if image.post_id is None:
        return viewer_id == image.owner_id
    return bool(visible_posts(viewer_id, [image.post_id]))
