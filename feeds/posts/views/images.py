from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from accounts.profiles.passes import pass_viewer_id
from accounts.profiles.selectors import accounts_by_id
from core.policy import site_policy
from core.web.pages import for_readers
from feeds.media.images import CachedImage
from feeds.media.responses import media_response
from feeds.models import Image
from feeds.posts.selectors.visibility import visible_posts

OPEN_KEPT_SECONDS = 60 * 60


@for_readers
@require_safe
def image_file(request: HttpRequest, size: str, name: str) -> HttpResponseBase:
    """A post's image or clip, if anyone may see it, or else the session's account or the pass's."""
    if (image := _named(name, is_clip=size == "clip")) is None:
        raise Http404
    if not site_policy().is_for_members and _may_see(None, image):
        return media_response(request, image, size, max_age=OPEN_KEPT_SECONDS)
    viewer_ids = [*accounts_by_id(list(filter(None, [request.user.pk]))), pass_viewer_id(request)]
    if any(_may_see(id, image) for id in viewer_ids if id is not None):
        return media_response(request, image, size)
    raise Http404


def _named(name: str, *, is_clip: bool) -> Image | None:
    if not is_clip:
        return Image.objects.filter(name=name).first()
    poster = Image.objects.filter(name=f"{name.partition('.')[0]}.jpeg").first()
    return poster if poster and CachedImage.of(poster).file_name == name else None


def _may_see(viewer_id: int | None, image: Image) -> bool:
    if image.post_id is None:
        return viewer_id == image.owner_id
    return bool(visible_posts(viewer_id, [image.post_id]))
