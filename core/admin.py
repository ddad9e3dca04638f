from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Outbox, ScheduledRun
from core.outbox import jobs
from core.web.admin import ReadOnlyAdmin


class TroubleFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("failing", _("Failing")), ("parked", _("Parked"))]

    def queryset(self, request: HttpRequest, rows: QuerySet[Outbox]) -> QuerySet[Outbox]:
        if self.value() == "parked":
            return rows.filter(run_at=jobs.PARKED)
        return rows.filter(failures__gt=0) if self.value() else rows


@admin.register(Outbox)
class OutboxAdmin(ReadOnlyAdmin[Outbox]):
    list_display = ["id", "queue", "handler", "account_id", "created_at", "failures", "last_error"]
    list_filter = ["queue", TroubleFilter]
    exclude = ["payload"]  # It may hold a link that resets a password.
    actions = ["retry"]

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("core.change_outbox")

    @admin.action(description=_("Try the failed rows again"), permissions=["retry"])
    def retry(self, request: HttpRequest, rows: QuerySet[Outbox]) -> None:
        self.message_user(request, _("Rows queued: %(count)d.") % {"count": jobs.retry(rows)})


@admin.register(ScheduledRun)
class ScheduledRunAdmin(ReadOnlyAdmin[ScheduledRun]):
    list_display = ["name", "started_at", "due_at"]
    actions = ["start"]

    def has_start_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("core.change_scheduledrun")

    @admin.action(description=_("Start now"), permissions=["start"])
    def start(self, request: HttpRequest, runs: QuerySet[ScheduledRun]) -> None:
        count = runs.update(due_at=timezone.now())
        self.message_user(request, _("Rows queued: %(count)d.") % {"count": count})
