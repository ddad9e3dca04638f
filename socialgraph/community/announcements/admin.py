from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.admin import LargeTableAdmin
from socialgraph.community.announcements.services import send_by_mail
from socialgraph.community.models import Announcement, AnnouncementDismissal


class AnnouncementForm(forms.ModelForm[Announcement]):
    by_mail = forms.BooleanField(
        label=_("Send it by email too"),
        required=False,
        help_text=_("Once, to each member who has not turned that off."),
    )

    def clean(self) -> dict[str, Any]:
        given, is_new = self.cleaned_data, self.instance.pk is None
        has_ended = given.get("ends_at") and given["ends_at"] <= timezone.now()
        if has_ended and (is_new or given.get("by_mail")):
            self.add_error("ends_at", _("That time has passed, so nobody would see it."))
        return given


@admin.register(Announcement)
class AnnouncementAdmin(LargeTableAdmin[Announcement]):
    form = AnnouncementForm
    list_display = ["__str__", "created_at", "ends_at", "mailed_at"]
    fields = ["text", "ends_at", "by_mail", "mailed_at"]
    readonly_fields = ["mailed_at"]

    def save_model(self, request: HttpRequest, obj: Announcement, form: Any, change: bool) -> None:
        obj.save(update_fields=["text", "ends_at", "updated_at"] if change else None)
        if form.cleaned_data["by_mail"]:
            send_by_mail(obj.pk)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Django would load every dismissal, to list it."""
        return list(map(str, objs)), {}, set(), []


admin.site.register(
    AnnouncementDismissal, ReadOnlyRowsAdmin, list_display=["announcement_id", "account"]
)
