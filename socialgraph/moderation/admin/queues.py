from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import M, ReadOnlyRowsAdmin
from socialgraph.moderation.admin.actions import Moderating
from socialgraph.moderation.models import Decision, Report


class QueueFilter(admin.SimpleListFilter):
    """Those that are waiting, unless others are asked for."""

    title = _("state")
    parameter_name = "state"

    def __init__(self, request: HttpRequest, params: Any, model: Any, queue: Any) -> None:
        super().__init__(request, params, model, queue)
        self._waiting: Q = queue.WAITING

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("closed", _("Closed")), ("all", _("All"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        return iter([{**default, "display": _("Waiting")}, *others])

    def queryset(self, request: HttpRequest, rows: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "all":
            return rows
        return rows.filter(~self._waiting if self.value() == "closed" else self._waiting)


class QueueAdmin(Moderating, ReadOnlyRowsAdmin[M]):
    """Rows about accounts, which wait for a moderator. A row's own page has the actions too."""

    WAITING: Q
    ABOUT_STAFF: Q
    change_form_template = "admin/queued.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        """A moderator neither sees nor closes one about a member of staff."""
        rows = super().get_queryset(request)
        return rows if request.user.is_superuser else rows.exclude(self.ABOUT_STAFF)

    @admin.display(description=_("rules"))
    def broken_rules(self, row: Decision | Report) -> str:
        return "\n".join(row.rules) or "-"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["choices"] = self.get_action_choices(request, default_choices=[])
        return super().render_change_form(request, context, *args, **kwargs)
