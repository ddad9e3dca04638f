import secrets
from base64 import b64encode

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from socialgraph.core.fields import LineField, MultilineField

MAX_COMMENT_LENGTH = 1_000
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
        return self.note or f"#{self.pk}"


class SignUpRequest(models.Model):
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

    def __str__(self) -> str:
        return f"#{self.pk}"


class Report(models.Model):
    """It keeps the text of its posts, so that an edit or a deletion hides nothing."""

    class Category(models.TextChoices):
        SPAM = "spam", _("Spam")
        VIOLATION = "violation", _("It breaks the site's rules")
        LEGAL = "legal", _("It is illegal")
        OTHER = "other", _("Something else")

    reporter = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("reporter")
    )
    target = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    category = models.CharField(_("category"), max_length=10, choices=Category)
    comment = MultilineField(_("comment"), max_length=MAX_COMMENT_LENGTH, blank=True)
    rules = ArrayField(models.TextField(), default=list, verbose_name=_("rules"))
    post_ids = ArrayField(models.BigIntegerField(), default=list)
    post_texts = ArrayField(models.TextField(), default=list)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    closed_at = models.DateTimeField(_("closed"), null=True)

    class Meta:
        db_table = "report"
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        indexes = [
            models.Index(fields=["id"], condition=models.Q(closed_at=None), name="report_open")
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


def new_webhook_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(models.Model):
    class Event(models.TextChoices):
        FOLLOWED = "follow.created", _("a follow begins")
        UNFOLLOWED = "follow.deleted", _("a follow ends")
        REQUESTED = "request.created", _("a follow is requested")
        BLOCKED = "block.created", _("an account is blocked")
        POSTED = "post.created", _("a post is published")
        POST_DELETED = "post.deleted", _("a post is deleted")
        ACCOUNT_DELETED = "account.deleted", _("an account is deleted")

    url = models.CharField(_("address"), max_length=500)
    events = ArrayField(models.CharField(max_length=20, choices=Event), verbose_name=_("events"))
    secret = models.CharField(
        _("signing secret"), max_length=60, default=new_webhook_secret, editable=False
    )
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("While this is off, new events are not kept for it.")
    )
    gone_at = models.DateTimeField(_("answered 410 Gone"), null=True, editable=False)
    paused_until = models.DateTimeField(_("paused until"), null=True, editable=False)

    class Meta:
        db_table = "webhook"
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Delivery(models.Model):
    """One event for one webhook. It is kept for a week, so that it can be sent again."""

    webhook = models.ForeignKey(
        Webhook, models.CASCADE, db_constraint=False, verbose_name=_("webhook")
    )
    event_id = models.UUIDField(_("event id"))
    body = models.TextField(_("body"))
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    due_at = models.DateTimeField(_("next attempt"), null=True, default=timezone.now)
    delivered_at = models.DateTimeField(_("delivered"), null=True)
    failures = models.PositiveIntegerField(_("failures"), default=0)
    last_error = models.CharField(_("last error"), max_length=200, blank=True)

    class Meta:
        db_table = "webhook_delivery"
        verbose_name = _("webhook delivery")
        verbose_name_plural = _("webhook deliveries")
        indexes = [
            models.Index(
                fields=["webhook", "due_at"], condition=~models.Q(due_at=None), name="delivery_due"
            )
        ]

    def __str__(self) -> str:
        return str(self.event_id)

    @property
    def sent_id(self) -> str:
        return f"evt_{self.event_id.hex}"


class ReconcileRun(models.Model):
    repairs = models.BooleanField(
        _("repairs"), default=True, help_text=_("Turn this off to report and change nothing.")
    )
    started_at = models.DateTimeField(_("started"), default=timezone.now, editable=False)
    finished_at = models.DateTimeField(_("finished"), null=True, editable=False)
    accounts_checked = models.BigIntegerField(_("accounts checked"), default=0, editable=False)
    differences = models.BigIntegerField(_("differences"), default=0, editable=False)

    class Meta:
        db_table = "reconcile_run"
        verbose_name = _("reconcile run")
        verbose_name_plural = _("reconcile runs")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Finding(models.Model):
    run = models.ForeignKey(ReconcileRun, models.CASCADE, related_name="findings")
    subject = models.TextField(_("subject"))
    detail = models.TextField(_("detail"))

    class Meta:
        db_table = "reconcile_finding"
        verbose_name = _("finding")
        verbose_name_plural = _("findings")
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.subject}: {self.detail}"
