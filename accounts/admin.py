from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin, ReadOnlyRowsAdmin
from accounts.counts.selectors import read_counts
from accounts.models import AppDetails, FollowerBucket, FormerName, UserStat
from core.web.admin import ReadOnlyAdmin


@admin.register(UserStat)
class UserStatAdmin(ReadOnlyRowsAdmin[UserStat]):
    list_display = ["user", "followers", "following_count", "post_count", "last_post_at", "is_hot"]
    fields = ["user", "followers", "following_count", "post_count", "last_post_at", "is_hot"]

    @admin.display(description=_("followers"))
    def followers(self, stat: UserStat) -> int:
        id = stat.user_id
        return read_counts([id])[id].followers if stat.is_hot else stat.follower_count


admin.site.register(
    FormerName,
    AccountRowsAdmin,
    list_display=["name", "account", "given_up_at"],
    withheld=("add", "change"),
)
admin.site.register(FollowerBucket, ReadOnlyRowsAdmin, list_display=["user", "slot", "followers"])


@admin.register(AppDetails)
class AppDetailsAdmin(ReadOnlyAdmin[AppDetails]):
    list_display = ["application", "scopes", "website"]

    def has_delete_permission(self, request: HttpRequest, obj: AppDetails | None = None) -> bool:
        """They go with their app."""
        return request.user.has_perm("oauth2_provider.delete_application")
