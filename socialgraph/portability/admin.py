from django.contrib import admin

from accounts.admin_base import AccountRowsAdmin
from core.web.admin import ReadOnlyAdmin
from socialgraph.portability.models import Import, ImportRow


@admin.register(Import)
class ImportAdmin(AccountRowsAdmin[Import], ReadOnlyAdmin[Import]):
    list_display = ["id", "account", "kind", "overwrites", "started_at", "finished_at"]
    raw_id_fields = ["account"]


@admin.register(ImportRow)
class ImportRowAdmin(ReadOnlyAdmin[ImportRow]):
    list_display = ["upload_id", "line", "address", "outcome"]
