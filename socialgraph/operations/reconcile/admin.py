from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from core.web.admin import LargeTableAdmin, ReadOnlyAdmin
from socialgraph.operations.models import Finding, ReconcileRun
from socialgraph.operations.reconcile import services


@admin.register(ReconcileRun)
class ReconcileRunAdmin(LargeTableAdmin[ReconcileRun]):
    """Adding a run starts it."""

    withheld = ("change", "delete")
    list_display = ["id", "started_at", "finished_at", "repairs", "accounts_checked", "differences"]

    def get_readonly_fields(
        self, request: HttpRequest, obj: ReconcileRun | None = None
    ) -> list[str]:
        results = ["started_at", "finished_at", "accounts_checked", "differences", "found"]
        return results if obj else []

    @admin.display(description=_("findings"))
    def found(self, run: ReconcileRun) -> str:
        lines = format_html_join("", "<p>{}</p>", ([finding] for finding in run.findings.all()))
        return format_html("<div>{}</div>", lines or _("None."))

    def save_model(self, request: HttpRequest, obj: ReconcileRun, form: Any, change: bool) -> None:
        services.start(obj)


admin.site.register(Finding, ReadOnlyAdmin, list_display=["subject", "detail", "run"])
