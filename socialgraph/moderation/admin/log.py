from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.admin import ReadOnlyAdmin
from socialgraph.moderation.models import PastLogEntry


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnlyRowsAdmin[LogEntry]):
    list_display = ["action_time", "user", "content_type", "subject", "what"]
    list_select_related = ["content_type"]

    @admin.display(description=_("subject"))
    def subject(self, entry: LogEntry) -> str:
        return entry.object_repr

    @admin.display(description=_("action"))
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()


@admin.register(PastLogEntry)
class PastLogEntryAdmin(ReadOnlyAdmin[PastLogEntry]):
    list_display = ["action_time", "username", "subject", "action"]

    def has_view_permission(self, request: HttpRequest, obj: PastLogEntry | None = None) -> bool:
        return request.user.has_perm("admin.view_logentry")
