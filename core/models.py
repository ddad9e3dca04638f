from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Queue(models.TextChoices):
    CACHE = "cache", _("cache")
    DEFAULT = "default", _("default")
    FANOUT = "fanout", _("fan-out")
    GRAPH = "graph", _("graph database")
    MAIL = "mail", _("email")
    WEBHOOKS = "webhooks", _("webhooks")
    ARCHIVES = "archives", _("archives")
    PUSH = "push", _("Web Push")
    CLIPS = "clips", _("video and audio")
    CARDS = "cards", _("link cards")


class Outbox(models.Model):
    """Work that a committed write still owes. A row stays until its work is done.

    On the cache queue, the payload lists the keys that the write outdated, or holds its news. On
    the others, it holds the arguments of the named handler.
    """

    account_id = models.BigIntegerField(_("account id"), help_text=_("0 for the site's own work."))
    queue = models.CharField(_("queue"), max_length=20, choices=Queue)
    handler = models.CharField(_("handler"), max_length=100, blank=True)
    payload = models.JSONField(_("payload"))
    progress = models.JSONField(_("progress"), null=True, blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    run_at = models.DateTimeField(_("due"), default=timezone.now)
    failures = models.PositiveIntegerField(_("failures"), default=0)
    last_error = models.TextField(_("last error"), blank=True)

    class Meta:
        db_table = "outbox"
        verbose_name = _("outbox row")
        verbose_name_plural = _("outbox")
        indexes = [models.Index(fields=["queue", "run_at"], name="outbox_due")]

    def __str__(self) -> str:
        return f"{self.handler or self.queue} #{self.pk}"


class ScheduledRun(models.Model):
    """When one of the runs in `SOCIALGRAPH_SCHEDULE` is next due."""

    name = models.CharField(_("name"), max_length=50, unique=True)
    due_at = models.DateTimeField(_("due"))
    started_at = models.DateTimeField(_("last started"), null=True)

    class Meta:
        db_table = "scheduled_run"
        verbose_name = _("scheduled run")
        verbose_name_plural = _("scheduled runs")

    def __str__(self) -> str:
        return self.name
