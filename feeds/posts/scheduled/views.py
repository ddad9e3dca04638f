from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from core.db.paging import Cursor
from core.web.actions import action, ask_first
from core.web.pages import member_page, signed_in_id, validated
from feeds.posts.parameters import NewTime
from feeds.posts.scheduled import selectors, services


@member_page
def scheduled(request: HttpRequest) -> HttpResponse:
    """All of them, the next to go out first."""
    page = selectors.scheduled_posts(signed_in_id(request), Cursor(services.MAX_SCHEDULED))
    in_order = sorted(page, key=lambda each: (each.row.due_at, each.row.pk))
    return render(request, "feeds/posts/scheduled.html", {"scheduled": in_order})


@action
def reschedule(request: HttpRequest, user_id: int, scheduled_id: int) -> str:
    given = validated(NewTime, request.POST)
    services.reschedule(author_id=user_id, scheduled_id=scheduled_id, **given)
    messages.success(request, _("Saved."))
    return reverse("scheduled")


@action
def cancel(request: HttpRequest, user_id: int, scheduled_id: int) -> str:
    ask_first(request, _("Delete this scheduled post for good?"), yes=_("Delete post"))
    services.cancel(author_id=user_id, scheduled_id=scheduled_id)
    return reverse("scheduled")
