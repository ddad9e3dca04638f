"""The apps and service keys that act for accounts."""

import secrets
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.accounts import User, flag
from core.db.models import Numbered
from core.text.fields import LineField
from core.text.tokens import MAX_EXTERNAL_ID_LENGTH

# Of an app or a personal token. The column is django-oauth-toolkit's, and holds no more.
MAX_APP_NAME_LENGTH, MAX_APP_NAME_CODE_POINTS = 60, 255


class AppDetails(Numbered):
    """What Mastodon's apps register beyond what django-oauth-toolkit stores."""

    application = models.OneToOneField(
        settings.OAUTH2_PROVIDER_APPLICATION_MODEL,
        models.CASCADE,
        related_name="details",
        verbose_name=_("app"),
    )
    scopes = models.TextField(_("scopes"))
    website = models.URLField(_("website"), max_length=2_000, blank=True)

    class Meta:
        db_table = "app_details"
        verbose_name = _("app's details")
        verbose_name_plural = _("apps' details")


class ServiceKey(models.Model):
    """Lets another product keep its own users here. Only the secret's SHA-256 is stored."""

    name = LineField(_("name"), max_length=60)
    checksum = models.CharField(
        max_length=64, unique=True, default=secrets.token_hex, editable=False
    )
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("Turn this off to revoke it.")
    )
    is_public = flag(
        _("public"), _("Else its accounts and their posts are for the site's members only.")
    )
    rate = models.PositiveIntegerField(
        _("calls in 5 minutes"), default=30_000, help_text=_("For all of its accounts together.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        db_table = "service_key"
        verbose_name = _("service key")
        verbose_name_plural = _("service keys")

    def __str__(self) -> str:
        return self.name


class ServiceAccounts(models.QuerySet["ServiceAccount"]):
    def still_held(self) -> Self:
        """Whoever has since been made staff, or been given a way to sign in, is not the key's."""
        return self.filter(
            account__is_staff=False,
            account__is_superuser=False,
            account__email="",
            account__password__startswith="!",
        )


class ServiceAccount(models.Model):
    """An account that a service key made, under the caller's own id for it."""

    key = models.ForeignKey(
        ServiceKey, models.PROTECT, db_index=False, verbose_name=_("service key")
    )
    external_id = models.CharField(_("external id"), max_length=MAX_EXTERNAL_ID_LENGTH)
    account = models.OneToOneField(
        User, models.CASCADE, related_name="+", verbose_name=_("account")
    )
    suspended_by_key = models.BooleanField(_("suspended by its key"), default=False)

    objects = ServiceAccounts.as_manager()

    class Meta:
        db_table = "service_account"
        verbose_name = _("service account")
        verbose_name_plural = _("service accounts")
        constraints = [
            models.UniqueConstraint(fields=["key", "external_id"], name="external_id_once")
        ]

    def __str__(self) -> str:
        return self.external_id
