from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.pages import signed_in_id
from socialgraph.community.models import SignUpRequest
from socialgraph.moderation import appeals
from socialgraph.moderation.admin.actions import Moderating, ask
from socialgraph.moderation.admin.queues import QueueAdmin, QueueFilter
from socialgraph.moderation.forms import ReasonForm
from socialgraph.moderation.models import AWAITS_ANSWER, Decision
from socialgraph.moderation.sign_ups import answer_requests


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

    @admin.display(description=_("rules"))
    def broken_rules(self, decision: Decision) -> str:
        return "\n".join(decision.rules) or "-"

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
        self._answer(request, rows, approve=True)

    @admin.action(description=_("Reject them, and delete the accounts"), permissions=["moderate"])
    def reject(self, request: HttpRequest, rows: QuerySet[SignUpRequest]) -> HttpResponse | None:
        if not (form := self.reason_form(request, ReasonForm, rows)).is_valid():
            action = _("Reject them, and delete the accounts")
            return ask(request, form, action, [f"@{row.account}" for row in rows])
        self._answer(request, rows, approve=False, reason=form.grounds.reason)
        return None

    def _answer(self, request: HttpRequest, rows: QuerySet[SignUpRequest], **how: Any) -> None:
        ids = [row.account_id for row in rows]
        answered = answer_requests(moderator_id=signed_in_id(request), account_ids=ids, **how)
        self.report_changes(request, len(answered))
