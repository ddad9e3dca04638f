import secrets

from django.db import models
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.db.models import Numbered
from core.text.fields import LineField, MultilineField

MAX_REASON_LENGTH = 500


class SiteProfile(models.Model):
    """What the site says of itself. There is one row at most, and the defaults serve until then."""

    ID = 1

    class SignUp(models.TextChoices):
        OPEN = "open", _("open to all")
        INVITATION = "invitation", _("by invitation")
        APPROVAL = "approval", _("by approval, or invitation")
        CLOSED = "closed", _("closed")

    name = LineField(_("name"), max_length=40, default="socialgraph")
    logo = models.CharField(max_length=40, blank=True, editable=False)
    description = MultilineField(_("description"), max_length=500, blank=True)
    rules = MultilineField(
        _("rules"), max_length=5_000, blank=True, help_text=_("One on each line.")
    )
    terms = MultilineField(_("terms"), max_length=50_000, blank=True)
    contact_email = models.EmailField(_("contact address"), blank=True)
    sign_up = models.CharField(_("sign-up"), max_length=10, choices=SignUp, default=SignUp.OPEN)

    class Meta:
        db_table = "site_profile"
        verbose_name = _("site settings")
        verbose_name_plural = _("site settings")

    def __str__(self) -> str:
        return self.name


def new_code() -> str:
    return secrets.token_hex(10)


class Invitation(models.Model):
    code = models.CharField(_("code"), max_length=20, unique=True, default=new_code, editable=False)
    note = LineField(_("note"), max_length=100, blank=True)
    uses_left = models.PositiveIntegerField(_("uses left"), default=1)
    expires_at = models.DateTimeField(_("ends"), null=True, blank=True)

    class Meta:
        db_table = "invitation"
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.note or f"{capfirst(self._meta.verbose_name)} {self.pk}"


class SignUpRequest(Numbered):
    """An account that awaits approval."""

    account = models.OneToOneField(
        User, models.CASCADE, related_name="+", verbose_name=_("account")
    )
    reason = MultilineField(_("reason"), max_length=MAX_REASON_LENGTH)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        db_table = "sign_up_request"
        verbose_name = _("sign-up request")
        verbose_name_plural = _("sign-up requests")
