from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.db.models import Numbered


class ReconcileRun(Numbered):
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
