import secrets
from base64 import b64encode

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import ServiceKey
from core.db.models import Numbered


def new_webhook_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class Webhook(Numbered):
    class Event(models.TextChoices):
        FOLLOWED = "follow.created", _("a follow begins")
        UNFOLLOWED = "follow.deleted", _("a follow ends")
        REQUESTED = "request.created", _("a follow is requested")
        REQUEST_ENDED = "request.deleted", _("a request is approved, rejected or withdrawn")
        BLOCKED = "block.created", _("an account is blocked")
        UNBLOCKED = "block.deleted", _("an account is unblocked")
        POSTED = "post.created", _("a post is published")
        EDITED = "post.updated", _("a post is edited")
        POST_DELETED = "post.deleted", _("a post is deleted")
        NOTIFIED = "notification.created", _("an account is notified")
        ACCOUNT_DELETED = "account.deleted", _("an account is deleted")

    url = models.CharField(_("address"), max_length=500)
    events = ArrayField(models.CharField(max_length=20, choices=Event), verbose_name=_("events"))
    key = models.ForeignKey(
        ServiceKey,
        models.PROTECT,
        null=True,
        blank=True,
        verbose_name=_("service key"),
        help_text=_("It hears only of this key's accounts. With none, it hears of the whole site."),
    )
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
