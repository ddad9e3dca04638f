from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.web.pages import signed_in_id
from socialgraph.moderation import appeals
from socialgraph.moderation.admin.actions import ask
from socialgraph.moderation.admin.queues import QueueAdmin, QueueFilter
from socialgraph.moderation.forms import ReasonForm
from socialgraph.moderation.models import AWAITS_ANSWER, Decision


@admin.register(Decision)
class DecisionAdmin(QueueAdmin[Decision]):
    ABOUT_STAFF = Q(account__is_staff=True)
    WAITING = AWAITS_ANSWER
    list_display = ["kind", "account", "appeal", "outcome", "moderator", "created_at"]
    list_filter = [QueueFilter, "kind"]
    fields = [
        "account",
        "kind",
        "posts",
        "broken_rules",
        "reason",
        "moderator",
        "created_at",
        "appeal",
        "outcome",
        "answer",
    ]
    actions = ["grant", "turn_down"]

    def has_view_permission(self, request: HttpRequest, obj: Decision | None = None) -> bool:
        return self.has_moderate_permission(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_moderate_permission(request)

    @admin.display(description=_("posts"))
    def posts(self, decision: Decision) -> str:
        return "\n\n".join(decision.post_texts) or "-"

    @admin.action(description=_("Grant the appeal"), permissions=["moderate"])
    def grant(self, request: HttpRequest, rows: QuerySet[Decision]) -> HttpResponse | None:
        return self._answer(request, rows, _("Take these back"), grants=True)

    @admin.action(description=_("Turn the appeal down"), permissions=["moderate"])
    def turn_down(self, request: HttpRequest, rows: QuerySet[Decision]) -> HttpResponse | None:
        return self._answer(request, rows, _("Let these stand"), grants=False)

    def _answer(
        self, request: HttpRequest, rows: QuerySet[Decision], action: Any, *, grants: bool
    ) -> HttpResponse | None:
        waiting = list(rows.filter(AWAITS_ANSWER))
        if waiting and not (form := self.reason_form(request, ReasonForm, rows)).is_valid():
            return ask(request, form, action, waiting)
        count = sum(
            appeals.answer(
                moderator_id=signed_in_id(request),
                decision_id=each.pk,
                grants=grants,
                text=form.grounds.reason,
            )
            for each in waiting
        )
        self.message_user(request, _("Appeals answered: %(count)d.") % {"count": count})
        return None
