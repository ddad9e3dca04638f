from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.web.admin import LargeTableAdmin
from core.web.pages import signed_in_id
from socialgraph.community.models import Invitation


@admin.register(Invitation)
class InvitationAdmin(LargeTableAdmin[Invitation]):
    change_list_template = "admin/invitations.html"
    list_display = [
        "id",
        "note",
        "name",
        "way_in",
        "standing",
        "inviter",
        "uses_left",
        "expires_at",
    ]
    list_filter = ["mail", "is_withdrawn"]
    list_select_related = ["inviter"]
    search_fields = ["email", "name", "note"]
    exclude = ["code"]

    @admin.display(description=_("link or address"))
    def way_in(self, invitation: Invitation) -> str:
        """A mailed link proves its mailbox, so nobody else may see it."""
        return invitation.email or invitation.link

    @admin.display(description=_("state"))
    def standing(self, invitation: Invitation) -> str:
        return invitation.state

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        if not change:
            obj.inviter_id = signed_in_id(request)
        obj.save()
