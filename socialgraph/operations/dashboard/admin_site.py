from typing import Any

from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

# What is used daily comes first.
APP_ORDER = ["site", "accounts", "admin", "auth", "feeds", "follows"]


class DashboardAdminSite(admin.AdminSite):
    site_header = site_title = _("socialgraph admin")
    index_title = _("Dashboard")
    index_template = "admin/dashboard.html"

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        from socialgraph.operations.dashboard import selectors  # The models load after this file.

        dashboard = selectors.dashboard(for_superuser=request.user.is_superuser)
        return super().index(request, {"dashboard": dashboard})

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        place = {label: number for number, label in enumerate(APP_ORDER)}
        apps = super().get_app_list(request, app_label)
        return sorted(apps, key=lambda app: place.get(app["app_label"], len(place)))


class DashboardAdminConfig(AdminConfig):
    default_site = "socialgraph.operations.dashboard.admin_site.DashboardAdminSite"
