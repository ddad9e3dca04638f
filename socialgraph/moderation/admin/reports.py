from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from core.web.pages import signed_in_id
from feeds.media.responses import media_response
from feeds.models import Image
from feeds.posts.text import opening
from socialgraph.moderation import services
from socialgraph.moderation.admin.actions import AccountActions, ask
from socialgraph.moderation.admin.queues import QueueAdmin, QueueFilter
from socialgraph.moderation.forms import GroundsForm, ReasonForm
from socialgraph.moderation.models import Report
from socialgraph.moderation.selectors import reported_posts


@admin.register(Report)
class ReportAdmin(AccountActions, QueueAdmin[Report]):
    ACCOUNT_COLUMN = "target"
    ABOUT_STAFF = Report.ABOUT_STAFF
    WAITING = Q(closed_at=None)
    list_display = ["account", "gist", "category", "is_open", "state", "created_at"]
    list_filter = [QueueFilter, "category"]
    fields = [
        "account",
        "state",
        "reporter",
        "category",
        "broken_rules",
        "comment",
        "posts",
        "created_at",
        "closed_at",
    ]
    actions = ["warn", "delete_posts", "suspend", "restore", "clear_spam", "dismiss"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.image)
        route = path("<id:report_id>/images/<id:image_id>", view, name="reported_image")
        return [route, *super().get_urls()]

    def image(self, request: HttpRequest, report_id: int, image_id: int) -> HttpResponseBase:
        """Whoever may read a report sees its posts' images and clips, whatever their visibility."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        report = get_object_or_404(self.get_queryset(request), pk=report_id)
        image = get_object_or_404(Image, pk=image_id, post_id__in=report.post_ids)
        return media_response(request, image, "full" if image.seconds is None else "clip")

    @admin.display(description=_("account"))
    def account(self, report: Report) -> str:
        return report.about

    @admin.display(description=_("Open"), boolean=True)
    def is_open(self, report: Report) -> bool:
        return report.closed_at is None

    @admin.display(description=_("account's state"))
    def state(self, report: Report) -> str:
        return report.target.get_state_display() if report.target else str(_("deleted"))

    @admin.display(description=_("comment and posts"))
    def gist(self, report: Report) -> str:
        return Truncator(" · ".join(filter(None, [report.comment, *report.post_texts]))).chars(160)

    @admin.display(description=_("posts, in their threads"))
    def posts(self, report: Report) -> str:
        context = {"report": report, "posts": reported_posts(report)}
        return render_to_string("admin/reported.html", context)

    def reason_form(
        self, request: HttpRequest, kind: type[ReasonForm], rows: QuerySet[Any]
    ) -> ReasonForm:
        form = super().reason_form(request, kind, rows)
        form.initial["rules"] = [rule for report in rows for rule in report.rules]
        return form

    @admin.action(description=_("Warn the accounts"), permissions=["moderate"])
    def warn(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        if (question := super().warn(request, rows)) is None:
            self._close(request, rows, "Closed: the account was warned.")
        return question

    @admin.action(description=_("Remove the reported posts"), permissions=["moderate"])
    def delete_posts(self, request: HttpRequest, reports: QuerySet[Report]) -> HttpResponse | None:
        naming = reports.exclude(post_ids=[])
        texts = {
            id: text
            for each in naming
            for id, text in zip(each.post_ids, each.post_texts, strict=True)
        }
        if not (form := self.reason_form(request, GroundsForm, naming)).is_valid():
            return ask(request, form, _("Remove these posts"), list(map(opening, texts.values())))
        moderator_id = signed_in_id(request)
        count = services.remove(moderator_id=moderator_id, post_ids=texts, grounds=form.grounds)
        self._close(request, naming, "Closed: its posts were removed.")
        self.message_user(request, _("Posts removed: %(count)d.") % {"count": count})
        return None

    @admin.action(description=_("Close with no action"), permissions=["moderate"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        count = self._close(request, reports, "Closed with no action.")
        self.message_user(request, _("Reports closed: %(count)d.") % {"count": count})

    def _close(self, request: HttpRequest, reports: QuerySet[Report], note: str) -> int:
        return services.close(moderator_id=signed_in_id(request), reports=reports, note=note)
