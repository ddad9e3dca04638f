"""The libraries' admin pages for what signs an account in, replaced by ones that cannot.

Theirs show secrets, and let whoever may edit a row give it to another account.
"""

from typing import Any, TypeVar

# Imported first, so that there is something to unregister.
import allauth.account.admin
import allauth.mfa.admin  # noqa: F401
import oauth2_provider.admin  # noqa: F401
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from oauth2_provider.models import AccessToken, Application, Grant, IDToken, RefreshToken

from accounts.admin_base import AccountRowsAdmin
from accounts.models import User
from core.web.admin import LargeTableAdmin

M = TypeVar("M", bound=Model)

admin.site.unregister(
    [AccessToken, Application, Authenticator, EmailAddress, Grant, Group, IDToken, RefreshToken]
)


def is_superuser(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.is_superuser


class RevokingAdmin(LargeTableAdmin[M]):
    """For rows that can be seen and deleted, but not made or changed."""

    withheld = ("add", "change")


@admin.register(AccessToken)
class TokenAdmin(AccountRowsAdmin[AccessToken], RevokingAdmin[AccessToken]):
    list_display = ["id", "user", "application", "scope", "created"]
    list_select_related = ["application"]
    fields = ["user", "application", "scope", "created"]
    exclude = ["token", "token_checksum"]


@admin.register(Application)
class AppAdmin(RevokingAdmin[Application]):
    list_display = ["id", "name", "created"]
    search_fields = ["name"]
    fields = ["name", "user", "client_id", "redirect_uris", "created"]
    exclude = ["client_secret"]


@admin.register(EmailAddress)
class AddressAdmin(AccountRowsAdmin[EmailAddress], RevokingAdmin[EmailAddress]):
    list_display = ["email", "user", "primary", "verified"]

    def has_delete_permission(self, request: HttpRequest, obj: EmailAddress | None = None) -> bool:
        """The main address is changed on the account's page."""
        return is_superuser(request) and not (obj and obj.primary)


@admin.register(Authenticator)
class SecondFactorAdmin(AccountRowsAdmin[Authenticator], RevokingAdmin[Authenticator]):
    """Deleting one lets in somebody who has lost their phone. Their recovery codes go with it."""

    list_display = ["user", "type", "created_at", "last_used_at"]
    exclude = ["data"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Authenticator]:
        return super().get_queryset(request).exclude(type=Authenticator.Type.RECOVERY_CODES)

    def has_delete_permission(self, request: HttpRequest, obj: Authenticator | None = None) -> bool:
        return is_superuser(request)

    def delete_model(self, request: HttpRequest, obj: Authenticator) -> None:
        Authenticator.objects.filter(user_id=obj.user_id).delete()


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A member could give their own group every permission."""
        return is_superuser(request)
