from django.contrib import admin
from django.http import HttpRequest

from accounts.admin_base import AccountRowsAdmin
from follows.models import Follow


@admin.register(Follow)
class FollowAdmin(AccountRowsAdmin[Follow]):
    list_display = ["id", "follower", "followee", "created_at"]
    raw_id_fields = ["follower", "followee"]

    def has_change_permission(self, request: HttpRequest, obj: Follow | None = None) -> bool:
        return False
