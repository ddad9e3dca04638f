from django.contrib import admin

from socialgraph.core.admin_base import ReadOnlyAdmin
from socialgraph.core.models import Outbox


@admin.register(Outbox)
class OutboxAdmin(ReadOnlyAdmin[Outbox]):
    list_display = ["id", "queue", "handler", "account_id", "created_at", "failures", "last_error"]
    list_filter = ["queue"]
    exclude = ["payload"]  # It may hold a link that resets a password.
