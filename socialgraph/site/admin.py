"""Each feature folder has its own admin pages. Importing them registers them."""

from django.contrib import admin
from django.http import HttpRequest
from oauth2_provider import admin as oauth_admin  # noqa: F401
from oauth2_provider.models import AccessToken, Grant, IDToken, RefreshToken

import socialgraph.site.about.admin
import socialgraph.site.moderation.account_admin
import socialgraph.site.reconcile.admin
import socialgraph.site.sign_up.admin
import socialgraph.site.webhooks.admin  # noqa: F401
from accounts.admin_base import AccountRowsAdmin

admin.site.unregister([AccessToken, Grant, IDToken, RefreshToken])


@admin.register(AccessToken)
class TokenAdmin(AccountRowsAdmin[AccessToken]):
    """Deleting a token revokes it."""

    list_display = ["id", "user", "application", "scope", "created"]
    list_select_related = ["application"]
    raw_id_fields = ["user"]
    fields = ["user", "application", "scope", "created"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: AccessToken | None = None) -> bool:
        return False
