from django.conf import settings
from django.contrib import admin
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core.web.admin import LargeTableAdmin
from socialgraph.community.models import Invitation


@admin.register(Invitation)
class InvitationAdmin(LargeTableAdmin[Invitation]):
    list_display = ["id", "note", "link", "uses_left", "expires_at"]

    @admin.display(description=_("link"))
    def link(self, invitation: Invitation) -> str:
        return f"{settings.SOCIALGRAPH_URL}{reverse('invitation', args=[invitation.code])}"
