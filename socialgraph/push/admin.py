from django.contrib import admin

from accounts.admin_base import ReadOnlyRowsAdmin
from socialgraph.push.models import PushSubscription

# The rest would let whoever reads it push to the device.
SHOWN = ["account", "kinds", "policy", "created_at", "failures", "paused_until"]

admin.site.register(PushSubscription, ReadOnlyRowsAdmin, list_display=SHOWN, fields=SHOWN)
