from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin, Moderating
from accounts.lifecycle.moderation import moderate
from accounts.models import User
from feeds.media.views import file_response
from feeds.models import Image
from socialgraph.core.admin_base import ReadOnlyAdmin
from socialgraph.core.pages import signed_in_id
from socialgraph.site.models import Report
from socialgraph.site.moderation import services


def _ask(request: HttpRequest, question: str) -> HttpResponse:
    """The same action once more, with a button that confirms it."""
    context = admin.site.each_context(request) | {"title": _("Are you sure?"), "question": question}
    return render(request, "admin/confirmation.html", context)


class AccountActions(Moderating):
    """For a list whose rows are accounts, or name them."""

    ACCOUNT_COLUMN: str

    @admin.action(description=_("Suspend the accounts"), permissions=["moderate"])
    def suspend(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        changed = moderate(**self._chosen(request, rows), state=User.State.SUSPENDED)
        self.report_changes(request, len(changed))

    @admin.action(description=_("Restore the accounts"), permissions=["moderate"])
    def restore(self, request: HttpRequest, rows: QuerySet[Any]) -> None:
        changed = moderate(**self._chosen(request, rows), state=User.State.PRESENT)
        self.report_changes(request, len(changed))

    @admin.action(
        description=_("Clear as spam: suspend, and delete all posts"), permissions=["moderate"]
    )
    def clear_spam(self, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse | None:
        chosen = self._chosen(request, rows)
        count = len(chosen["account_ids"])
        if "confirmed" not in request.POST:
            return _ask(request, _("Accounts that will lose all their posts: %d.") % count)
        services.clear_spam(**chosen)
        self.report_changes(request, count)
        return None

    def _chosen(self, request: HttpRequest, rows: QuerySet[Any]) -> dict[str, Any]:
        named = User.objects.filter(pk__in=list(rows.values_list(self.ACCOUNT_COLUMN, flat=True)))
        ids = named.exclude(state__in=[User.State.DELETED, User.State.PENDING]).values_list(
            "pk", flat=True
        )
        return {"moderator_id": signed_in_id(request), "account_ids": list(ids)}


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
class ReportAdmin(AccountActions, AccountRowsAdmin[Report], ReadOnlyAdmin[Report]):
    ACCOUNT_COLUMN = "target_id"
    change_form_template = "admin/report.html"
    list_display = ["target", "gist", "category", "is_open", "state", "created_at"]
    list_filter = [QueueFilter, "category"]
    raw_id_fields = ["target", "reporter"]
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
            return _ask(request, _("Posts that will be deleted: %d.") % count)
        count = services.delete_reported_posts(moderator_id=signed_in_id(request), reports=reports)
        self.message_user(request, _("Posts deleted: %(count)d.") % {"count": count})
        return None

    @admin.action(description=_("Close with no action"), permissions=["moderate"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        note = "Closed with no action."
        count = services.close(moderator_id=signed_in_id(request), reports=reports, note=note)
        self.message_user(request, _("Reports closed: %(count)d.") % {"count": count})


@admin.register(LogEntry)
class LogEntryAdmin(AccountRowsAdmin[LogEntry], ReadOnlyAdmin[LogEntry]):
    list_display = ["action_time", "user", "content_type", "object_repr", "what"]
    list_select_related = ["content_type"]
    raw_id_fields = ["user"]

    @admin.display(description=_("action"))
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()
