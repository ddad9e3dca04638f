"""What a reader has had on screen. The page reports it, so that Back counts nothing twice."""

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_http_methods

from core.errors import Refused
from core.parameters import Id, Ids, Parameters
from core.web.actions import Parts, answer, wants_parts
from core.web.pages import for_readers, validated
from feeds.notifications.services import mark_read
from feeds.posts.selectors.visibility import visible_posts
from feeds.posts.view_counts import record_views
from feeds.timelines.markers.services import save_marker
from feeds.timelines.resuming import HOME, PLACE

MAX_POSTS = 100
IMAGE_KEPT_SECONDS = 60 * 60
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg"/>'


class Seen(Parameters):
    posts = Ids(max_length=MAX_POSTS, default=list)
    home = Id(required=False)
    place = Id(required=False)
    notifications = Id(required=False)


@for_readers
@require_http_methods(["GET", "POST"])
def seen(request: HttpRequest) -> HttpResponse:
    """`reading.js` posts here. With no script, a page has this as an image, fetched once."""
    # A link in a post could lead here, and must mark nothing as read.
    is_link = request.headers.get("Accept", "").startswith("text/html")
    if is_link or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        return HttpResponse(status=403)
    try:
        given = validated(Seen, request.POST if request.method == "POST" else request.GET)
    except Refused as refusal:
        return HttpResponse(str(refusal), "text/plain", status=400)
    viewer_id = request.user.pk
    record_views(viewer_id, visible_posts(viewer_id, given["posts"]).values())
    if viewer_id is not None:
        for timeline in (HOME, PLACE):  # The place last, since the later of the two counts.
            if timeline in given:
                save_marker(account_id=viewer_id, timeline=timeline, id=given[timeline])
        if "notifications" in given:
            mark_read(recipient_id=viewer_id, up_to=given["notifications"])
            if wants_parts(request):
                return answer(request, Parts("feeds/notifications/parts.html", {}))
    if wants_parts(request):
        return HttpResponse(status=204)
    response = HttpResponse(IMAGE, "image/svg+xml")
    patch_cache_control(response, private=True, max_age=IMAGE_KEPT_SECONDS if given["posts"] else 0)
    return response
