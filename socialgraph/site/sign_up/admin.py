from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin, Moderating
from socialgraph.core.admin_base import LargeTableAdmin, ReadOnlyAdmin
from socialgraph.core.pages import signed_in_id
from socialgraph.site.models import Invitation, SignUpRequest
from socialgraph.site.sign_up.services import answer_requests


@admin.register(Invitation)
class InvitationAdmin(LargeTableAdmin[Invitation]):
    list_display = ["id", "note", "link", "uses_left", "expires_at"]

    @admin.display(description=_("link"))
    def link(self, invitation: Invitation) -> str:
        return f"{settings.SOCIALGRAPH_URL}{reverse('invitation', args=[invitation.code])}"


@admin.register(SignUpRequest)
class SignUpRequestAdmin(Moderating, AccountRowsAdmin[SignUpRequest], ReadOnlyAdmin[SignUpRequest]):
    list_display = ["account", "email", "reason", "created_at"]
    raw_id_fields = ["account"]
    actions = ["approve", "reject"]

    @admin.display(description=_("email address"))
    def email(self, row: SignUpRequest) -> str:
        unconfirmed = _("%(email)s (not confirmed)") % {"email": row.account.email}
        return unconfirmed if row.account.must_confirm_email else row.account.email

    @admin.action(description=_("Approve the selected requests"), permissions=["moderate"])
    def approve(self, request: HttpRequest, rows: QuerySet[SignUpRequest]) -> None:
        self._answer(request, rows, approve=True)

    @admin.action(description=_("Reject them, and delete the accounts"), permissions=["moderate"])
    def reject(self, request: HttpRequest, rows: QuerySet[SignUpRequest]) -> None:
        self._answer(request, rows, approve=False)

    def _answer(
        self, request: HttpRequest, rows: QuerySet[SignUpRequest], *, approve: bool
    ) -> None:
        ids = list(rows.values_list("account_id", flat=True))
        count = answer_requests(
            moderator_id=signed_in_id(request), account_ids=ids, approve=approve
        )
        self.report_changes(request, count)
