from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from accounts.models import User, UserStat
from socialgraph.core.admin_base import LargeTableAdmin, ReadOnlyAdmin


@admin.register(User)
class UserAdmin(LargeTableAdmin[User], auth_admin.UserAdmin[User]):
    list_display = ["username", "display_name", "email", "state", "is_staff", "date_joined"]
    list_filter = ["state", "is_staff"]
    search_fields = ["username"]
    search_help_text = _("An exact username or email address.")
    readonly_fields = ["state", "last_login", "date_joined"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "state"]}),
        (_("Profile"), {"fields": ["display_name", "bio"]}),
        (_("Permissions"), {"fields": ["is_staff", "is_superuser", "groups", "user_permissions"]}),
        (_("Dates"), {"fields": ["last_login", "date_joined"]}),
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        if term := search_term.strip().removeprefix("@"):
            queryset = queryset.filter(Q(username__iexact=term) | Q(email=term.lower()))
        return queryset, False

    def get_deleted_objects(
        self, objs: Sequence[User] | QuerySet[User], request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Name the accounts alone. Django would load everything that they own, to list it."""
        lines = [_("%(name)s, with its posts and follows") % {"name": user} for user in objs]
        return lines, {str(User._meta.verbose_name_plural): len(lines)}, set(), []


@admin.register(UserStat)
class UserStatAdmin(AccountRowsAdmin[UserStat], ReadOnlyAdmin[UserStat]):
    list_display = ["user", "follower_count", "following_count", "post_count", "last_post_at"]
    raw_id_fields = ["user"]
