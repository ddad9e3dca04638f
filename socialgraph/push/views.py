from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from core.errors import Refused
from core.web import vapid
from core.web.actions import action
from core.web.pages import for_readers, member_page, validated
from feeds.models import Notification
from socialgraph.push import services
from socialgraph.push.models import PushSubscription
from socialgraph.push.parameters import BrowserParameters

Kind = Notification.Kind

# Each box, with the kinds that it stands for. The first is its value.
BOXES = {
    (Kind.MENTION,): _("Mentions, replies and messages"),
    (Kind.QUOTE,): _("Quotes"),
    (Kind.POLL, Kind.UNSENT): _("Ended polls, and scheduled posts that fail"),
    (Kind.FOLLOW,): _("New followers"),
    (Kind.REQUEST, Kind.JOIN_REQUEST, Kind.APPROVED): _("Follow requests, and their approval"),
    (Kind.LIKE,): _("Likes"),
    (Kind.REPOST,): _("Reposts"),
    (Kind.POST,): _("Posts by people with “Notify me of posts” on"),
    (Kind.DECISION, Kind.HANDLED, Kind.REPORT, Kind.APPEAL, Kind.APPLICANT): _("Moderation"),
}
AT_FIRST = {
    Kind.MENTION,
    Kind.QUOTE,
    Kind.POLL,
    Kind.FOLLOW,
    Kind.REQUEST,
    Kind.POST,
    Kind.DECISION,
}


@member_page
def push_settings(request: HttpRequest) -> HttpResponse:
    own = PushSubscription.objects.filter(session_key=request.session.session_key or "").first()
    ticked = own.kinds if own else AT_FIRST
    boxes = [(kinds[0], label, kinds[0] in ticked) for kinds, label in BOXES.items()]
    context = {"boxes": boxes, "is_on": bool(own), "server_key": vapid.public_key()}
    return render(request, "push/settings.html", context)


@action
def turn_on(request: HttpRequest, user_id: int) -> str:
    given = validated(BrowserParameters, request.POST)
    if not (kinds := [each for box in BOXES if box[0] in given["kinds"] for each in box]):
        raise Refused(_("Tick at least one kind."))
    services.subscribe(
        account_id=user_id,
        device=given["subscription"] | {"standard": True},
        kinds=kinds,
        session_key=request.session.session_key or "",
    )
    messages.success(request, _("Saved."))
    return reverse("push")


@action
def turn_off(request: HttpRequest, user_id: int) -> str:
    services.unsubscribe(session_key=request.session.session_key or "")
    return reverse("push")


@for_readers
@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """A service worker's address must stay the same, and a static file's does not."""
    response = render(request, "push/worker.js", content_type="text/javascript")
    response["Cache-Control"] = "no-cache"
    return response
