from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from accounts.admin_base import AccountRowsAdmin, ReadOnlyRowsAdmin
from socialgraph.community.models import PackMember, StarterPack


@admin.register(StarterPack)
class StarterPackAdmin(AccountRowsAdmin[StarterPack]):
    withheld = ("add", "change")
    list_display = ["title", "owner", "description"]

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Its members go with it, and need no listing."""
        return list(map(str, objs)), {}, set(), []


admin.site.register(PackMember, ReadOnlyRowsAdmin, list_display=["pack_id", "account", "has_left"])
