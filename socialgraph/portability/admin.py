from django.contrib import admin

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.admin import ReadOnlyAdmin
from socialgraph.portability.models import Import, ImportRow

admin.site.register(
    Import,
    ReadOnlyRowsAdmin,
    list_display=["id", "account", "kind", "overwrites", "started_at", "finished_at"],
)
admin.site.register(
    ImportRow, ReadOnlyAdmin, list_display=["upload_id", "line", "address", "outcome"]
)
