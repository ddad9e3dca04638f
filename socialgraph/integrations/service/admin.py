from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from accounts.admin_base import ReadOnlyRowsAdmin
from accounts.auth.admin import is_superuser
from accounts.models import ServiceAccount, ServiceKey
from core.web.admin import LargeTableAdmin
from socialgraph.integrations.service.services import give_new_secret


@admin.register(ServiceKey)
class ServiceKeyAdmin(LargeTableAdmin[ServiceKey]):
    list_display = ["name", "is_active", "is_public", "rate", "created_at"]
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
        context = {"title": _("Copy it now. It is not shown again."), "secrets": secrets}
        return render(request, "admin/secrets.html", admin.site.each_context(request) | context)


@admin.register(ServiceAccount)
class ServiceAccountAdmin(ReadOnlyRowsAdmin[ServiceAccount]):
    list_display = ["external_id", "account", "key"]
    list_select_related = ["key"]
