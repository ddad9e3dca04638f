from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.pages import signed_in_id
from feeds.models import Image
from feeds.posts.views.images import file_response
from socialgraph.community.models import SignUpRequest
from socialgraph.moderation.admin_actions import AccountActions, Moderating, ask_to_confirm
from socialgraph.moderation.models import Report
from socialgraph.moderation.services import close, delete_reported_posts
from socialgraph.moderation.sign_ups import answer_requests


class QueueFilter(admin.SimpleListFilter):
    """Open reports, unless others are asked for."""

    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("closed", _("Closed")), ("all", _("All"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        return iter([{**default, "display": _("Open")}, *others])

    def queryset(self, request: HttpRequest, reports: QuerySet[Report]) -> QuerySet[Report]:
        if self.value() == "all":
            return reports
        return reports.filter(closed_at__isnull=self.value() != "closed")


@admin.register(Report)
class ReportAdmin(AccountActions, ReadOnlyRowsAdmin[Report]):
    ACCOUNT_COLUMN = "target_id"
    change_form_template = "admin/report.html"
    list_display = ["target", "gist", "category", "is_open", "state", "created_at"]
    list_filter = [QueueFilter, "category"]
    fields = [
        "target",
        "state",
        "reporter",
        "category",
        "rules",
        "comment",
        "posts",
        "created_at",
        "closed_at",
    ]
    actions = ["suspend", "restore", "delete_posts", "clear_spam", "dismiss"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        """A moderator neither sees nor closes a report about a member of staff."""
        reports = super().get_queryset(request)
        return reports if request.user.is_superuser else reports.exclude(target__is_staff=True)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["choices"] = self.get_action_choices(request, default_choices=[])
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.image)
        route = path("<id:report_id>/images/<id:image_id>", view, name="reported_image")
        return [route, *super().get_urls()]

    def image(self, request: HttpRequest, report_id: int, image_id: int) -> HttpResponseBase:
        """Whoever may read a report sees its posts' images, whatever their visibility."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        report = get_object_or_404(self.get_queryset(request), pk=report_id)
        image = get_object_or_404(Image, pk=image_id, post_id__in=report.post_ids)
        return file_response(request, "preview", image.name)

    @admin.display(description=_("Open"), boolean=True)
    def is_open(self, report: Report) -> bool:
        return report.closed_at is None

    @admin.display(description=_("account's state"))
    def state(self, report: Report) -> str:
        return report.target.get_state_display()

    @admin.display(description=_("comment and posts"))
    def gist(self, report: Report) -> str:
        return Truncator(" · ".join(filter(None, [report.comment, *report.post_texts]))).chars(160)

    @admin.display(description=_("text as it was, and images as they are"))
    def posts(self, report: Report) -> str:
        images = (
            (reverse("admin:reported_image", args=[report.pk, each.pk]), each.description)
            for each in Image.objects.filter(post_id__in=report.post_ids)
        )
        return format_html(
            "{}{}",
            format_html_join(
                "", '<p class="quoted">{}</p>', ([text] for text in report.post_texts)
            ),
            format_html_join(" ", '<img src="{}" alt="{}" height="160">', images),
        )

    @admin.action(description=_("Delete the reported posts"), permissions=["moderate"])
    def delete_posts(self, request: HttpRequest, reports: QuerySet[Report]) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            count = len({id for ids in reports.values_list("post_ids", flat=True) for id in ids})
            return ask_to_confirm(request, _("Posts that will be deleted: %d."), count)
        count = delete_reported_posts(moderator_id=signed_in_id(request), reports=reports)
        self.message_user(request, _("Posts deleted: %(count)d.") % {"count": count})
        return None

    @admin.action(description=_("Close with no action"), permissions=["moderate"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        note = "Closed with no action."
        count = close(moderator_id=signed_in_id(request), reports=reports, note=note)
        self.message_user(request, _("Reports closed: %(count)d.") % {"count": count})


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnlyRowsAdmin[LogEntry]):
    list_display = ["action_time", "user", "content_type", "subject", "what"]
    list_select_related = ["content_type"]

    @admin.display(description=_("subject"))
    def subject(self, entry: LogEntry) -> str:
        return entry.object_repr

    @admin.display(description=_("action"))
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()


@admin.register(SignUpRequest)
class SignUpRequestAdmin(Moderating, ReadOnlyRowsAdmin[SignUpRequest]):
    list_display = ["account", "email", "reason", "created_at"]
    actions = ["approve", "reject"]

    @admin.display(description=_("email address"))
    def email(self, row: SignUpRequest) -> str:
        unconfirmed = _("%(email)s (not confirmed)") % {"email": row.account.email}
        return unconfirmed if row.account.must_confirm_email else row.account.email

    @admin.action(description=_("Approve the selected requests"), permissions=["moderate"])
    def approve(self, request: HttpRequest, rows: QuerySet[SignUpRequest]) -> None:
        self.report_changes(request, answer_requests(signed_in_id(request), rows, approve=True))

    @admin.action(description=_("Reject them, and delete the accounts"), permissions=["moderate"])
    def reject(self, request: HttpRequest, rows: QuerySet[SignUpRequest]) -> None:
        self.report_changes(request, answer_requests(signed_in_id(request), rows, approve=False))
