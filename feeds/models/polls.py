from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import account_reference
from core.db.models import Numbered


class Poll(Numbered):
    """It is not cached with its post, so a vote evicts nothing. Other options make another row."""

    options = ArrayField(models.TextField(), verbose_name=_("options"))
    is_multiple = models.BooleanField(_("multiple choice"))
    hides_totals = models.BooleanField(_("hides its totals until it ends"))
    ends_at = models.DateTimeField(_("ends"))
    is_end_told = models.BooleanField(_("its end is told"), default=False)
    votes = ArrayField(models.BigIntegerField(), verbose_name=_("votes"))
    voters = models.BigIntegerField(_("voters"), default=0)

    class Meta:
        db_table = "poll"
        verbose_name = _("poll")
        verbose_name_plural = _("polls")
        indexes = [
            models.Index(fields=["ends_at"], condition=Q(is_end_told=False), name="poll_end")
        ]

    @property
    def has_ended(self) -> bool:
        return self.ends_at <= timezone.now()


class Vote(Numbered):
    account = account_reference(_("account"))
    poll_id = models.BigIntegerField(_("poll"))
    # Places among the poll's options, from 0.
    choices = ArrayField(models.SmallIntegerField())

    class Meta:
        db_table = "vote"
        verbose_name = _("vote")
        verbose_name_plural = _("votes")
        constraints = [models.UniqueConstraint(fields=["poll_id", "account"], name="vote_once")]
        indexes = [models.Index(fields=["account", "id"], name="vote_by_account")]
