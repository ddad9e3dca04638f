from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import AccountRowsAdmin
from accounts.auth.admin import is_superuser
from accounts.counts.selectors import read_counts
from accounts.models import AppDetails, FollowerBucket, ServiceAccount, ServiceKey, UserStat
from accounts.service_keys.services import give_new_secret
from socialgraph.core.admin_base import LargeTableAdmin, ReadOnlyAdmin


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


@admin.register(AppDetails)
class AppDetailsAdmin(ReadOnlyAdmin[AppDetails]):
    list_display = ["application", "scopes", "website"]

    def has_delete_permission(self, request: HttpRequest, obj: AppDetails | None = None) -> bool:
        """They go with their app."""
        return request.user.has_perm("oauth2_provider.delete_application")


@admin.register(ServiceKey)
class ServiceKeyAdmin(LargeTableAdmin[ServiceKey]):
    list_display = ["name", "is_active", "rate", "created_at"]
    actions = ["revoke", "renew"]

    def response_add(
        self, request: HttpRequest, obj: ServiceKey, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        return self._with_new_secrets(request, [obj])

    @admin.action(description=_("Revoke the selected keys"), permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ServiceKey]) -> None:
        for key in keys:
            key.is_active = False
            key.save()
            self.log_change(request, key, "Revoked.")

    def has_renew_permission(self, request: HttpRequest) -> bool:
        """The new secret acts as every account that the key has made."""
        return is_superuser(request)

    @admin.action(
        description=_("Give them new secrets, and keep their accounts"), permissions=["renew"]
    )
    def renew(self, request: HttpRequest, keys: QuerySet[ServiceKey]) -> HttpResponse:
        for key in keys:
            self.log_change(request, key, "Given a new secret.")
        return self._with_new_secrets(request, keys)

    def _with_new_secrets(self, request: HttpRequest, keys: Iterable[ServiceKey]) -> HttpResponse:
        """On a page of its own: a message would put them in a cookie."""
        secrets = [(key, give_new_secret(key)) for key in keys]
        context = {
            **self.admin_site.each_context(request),
            "title": _("Copy it now. It is not shown again."),
            "secrets": secrets,
        }
        return render(request, "admin/secrets.html", context)


@admin.register(ServiceAccount)
class ServiceAccountAdmin(AccountRowsAdmin[ServiceAccount], ReadOnlyAdmin[ServiceAccount]):
    list_display = ["external_id", "account", "key"]
    list_select_related = ["key"]
    raw_id_fields = ["account"]
