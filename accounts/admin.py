from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from accounts.counts.selectors import read_counts
from accounts.lifecycle import services as lifecycle
from accounts.lifecycle.permissions import require_moderator
from accounts.models import FollowerBucket, User, UserStat
from socialgraph.core.admin_base import LargeTableAdmin, ReadOnlyAdmin
from socialgraph.core.forms import MultilineField
from socialgraph.core.pages import signed_in_id


@admin.register(User)
class UserAdmin(LargeTableAdmin[User], auth_admin.UserAdmin[User]):
    list_display = ["username", "display_name", "email", "state", "is_staff", "date_joined"]
    list_filter = ["state", "is_staff", "locked"]
    actions = ["suspend", "restore"]
    search_fields = ["username"]
    search_help_text = _("An exact username or email address.")
    readonly_fields = ["state", "last_login", "date_joined"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "state"]}),
        (
            _("Profile"),
            {"fields": ["display_name", "bio", "locked", "hides_lists", "discoverable"]},
        ),
        (_("Permissions"), {"fields": ["is_staff", "is_superuser", "groups", "user_permissions"]}),
        (_("Dates"), {"fields": ["last_login", "date_joined"]}),
    ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "bio":
            return db_field.formfield(form_class=MultilineField)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    @admin.action(description=_("Suspend the selected accounts"), permissions=["change"])
    def suspend(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._moderate(request, users, lifecycle.suspend)

    @admin.action(description=_("Restore the selected accounts"), permissions=["change"])
    def restore(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._moderate(request, users, lifecycle.restore)

    def _moderate(
        self, request: HttpRequest, users: QuerySet[User], service: Callable[..., bool]
    ) -> None:
        ids = list(users.values_list("pk", flat=True))
        for id in ids:
            require_moderator(moderator_id=signed_in_id(request), account_id=id)
        changed = sum(service(account_id=id) for id in ids)
        self.message_user(request, _("Accounts changed: %(count)d.") % {"count": changed})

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
    list_display = ["user", "followers", "following_count", "post_count", "last_post_at", "is_hot"]
    raw_id_fields = ["user"]
    fields = ["user", "followers", "following_count", "post_count", "last_post_at", "is_hot"]

    @admin.display(description=_("followers"))
    def followers(self, stat: UserStat) -> int:
        id = stat.user_id
        return read_counts([id])[id].followers if stat.is_hot else stat.follower_count


@admin.register(FollowerBucket)
class FollowerBucketAdmin(AccountRowsAdmin[FollowerBucket], ReadOnlyAdmin[FollowerBucket]):
    list_display = ["user", "slot", "followers"]
    raw_id_fields = ["user"]
