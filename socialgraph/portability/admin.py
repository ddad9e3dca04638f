from django.contrib import admin

from accounts.admin_base import ReadOnlyRowsAdmin
from core.web.admin import ReadOnlyAdmin
from socialgraph.portability.models import (
    ArchiveImport,
    ArchiveItem,
    Export,
    Import,
    ImportRow,
    Roster,
)

admin.site.register(
    Import,
    ReadOnlyRowsAdmin,
    list_display=["id", "account", "kind", "overwrites", "started_at", "finished_at"],
)
admin.site.register(
    ImportRow, ReadOnlyAdmin, list_display=["upload_id", "line", "address", "outcome"]
)
admin.site.register(
    ArchiveImport, ReadOnlyRowsAdmin, list_display=["account", "state", "size", "created_at"]
)
admin.site.register(Export, ReadOnlyRowsAdmin, list_display=["account", "size", "finished_at"])
admin.site.register(
    ArchiveItem, ReadOnlyAdmin, list_display=["upload_id", "kind", "outcome"], exclude=["entry"]
)
admin.site.register(
    Roster, ReadOnlyRowsAdmin, list_display=["owner", "created_at"], exclude=["rows"]
)
