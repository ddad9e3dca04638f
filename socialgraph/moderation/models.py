from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.db.models import account_name
from core.text.fields import MultilineField

MAX_COMMENT_LENGTH = 1_000


class Report(models.Model):
    """A complaint. It keeps its posts' text, so that an edit or a deletion hides nothing."""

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
        """The admin's log keeps this, for staff who may not know who reported."""
        return _("A report on %(name)s") % {"name": account_name(self, "target")}
