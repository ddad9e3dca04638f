from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models import User
from core.db.models import account_name
from core.text.fields import MultilineField

MAX_COMMENT_LENGTH = 1_000
MAX_APPEAL_LENGTH = 2_000
APPEAL_TIME = timedelta(days=30)


class Report(models.Model):
    """A complaint. It keeps its posts' text, so that an edit or a deletion hides nothing."""

    ABOUT_STAFF = Q(target__is_staff=True) | Q(target_was_staff=True)

    class Category(models.TextChoices):
        SPAM = "spam", _("Spam")
        VIOLATION = "violation", _("It breaks the site's rules")
        LEGAL = "legal", _("It is illegal")
        OTHER = "other", _("Something else")

    reporter = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("reporter")
    )
    target = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("account")
    )
    # These three are set when that account is deleted.
    target_name = models.CharField(max_length=names.MAX_LENGTH, default="", db_default="")
    target_was_staff = models.BooleanField(default=False, db_default=False)
    target_deleted_at = models.DateTimeField(null=True, db_index=True)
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
        indexes = [models.Index(fields=["id"], condition=Q(closed_at=None), name="report_open")]

    def __str__(self) -> str:
        """The admin's log keeps this, for staff who may not know who reported."""
        return _("A report on %(name)s") % {"name": self.about}

    @property
    def about(self) -> str:
        return f"@{self.target_name}" if self.target_name else account_name(self, "target")


AWAITS_ANSWER = Q(appealed_at__isnull=False, outcome="")


class Decision(models.Model):
    """What a moderator did about an account, as its owner is told it, and the appeal against it."""

    class Kind(models.TextChoices):
        WARNING = "warning", _("Warning")
        REMOVAL = "removal", _("Posts removed")
        SUSPENSION = "suspension", _("Account suspended")
        CLEARING = "clearing", _("Account suspended, and all its posts deleted")
        RESTORING = "restoring", _("Account restored")

    class Outcome(models.TextChoices):
        UNDONE = "undone", _("Taken back")
        UPHELD = "upheld", _("It stands")

    SUSPENDING = (Kind.SUSPENSION, Kind.CLEARING)

    account = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    moderator = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("moderator")
    )
    kind = models.CharField(_("decision"), max_length=10, choices=Kind)
    rules = ArrayField(models.TextField(), default=list, verbose_name=_("rules"))
    reason = MultilineField(_("reason"), max_length=MAX_COMMENT_LENGTH, blank=True)
    post_texts = ArrayField(models.TextField(), default=list)
    # When they were written, by which an import knows them.
    post_times = ArrayField(models.DateTimeField(), default=list)
    # The removed rows, for as long as an appeal could put them back. Their images stay as long.
    held_posts = models.JSONField(null=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    appeal = MultilineField(_("appeal"), max_length=MAX_APPEAL_LENGTH, blank=True)
    appealed_at = models.DateTimeField(_("appealed"), null=True)
    outcome = models.CharField(_("outcome"), max_length=10, choices=Outcome, blank=True)
    answer = MultilineField(_("answer"), max_length=MAX_COMMENT_LENGTH, blank=True)

    class Meta:
        db_table = "decision"
        verbose_name = _("decision or appeal")
        verbose_name_plural = _("decisions and appeals")
        indexes = [
            models.Index(fields=["id"], condition=AWAITS_ANSWER, name="decision_appealed"),
            models.Index(
                fields=["created_at"], condition=Q(held_posts__isnull=False), name="decision_holds"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {account_name(self, 'account')}"

    @property
    def can_be_appealed(self) -> bool:
        is_open = not (self.appealed_at or self.outcome or self.kind == self.Kind.RESTORING)
        return is_open and timezone.now() < self.created_at + APPEAL_TIME


class PastLogEntry(models.Model):
    """An entry of the admin's log whose author is deleted. Django's own would go with them."""

    action_time = models.DateTimeField(_("time"))
    username = models.CharField(_("username"), max_length=names.MAX_LENGTH)
    subject = models.TextField(_("subject"))
    action = models.TextField(_("action"))

    class Meta:
        db_table = "past_log_entry"
        verbose_name = _("log entry of a deleted account")
        verbose_name_plural = _("log entries of deleted accounts")

    def __str__(self) -> str:
        return f"@{self.username}: {self.action}"
