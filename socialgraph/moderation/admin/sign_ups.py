from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.pages import signed_in_id
from socialgraph.community.models import SignUpRequest
from socialgraph.moderation.admin.actions import Moderating, ask
from socialgraph.moderation.forms import ReasonForm
from socialgraph.moderation.sign_ups import answer_requests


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
