from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User, owning_account
from core.db.models import Numbered


class DailyFigures(Numbered):
    """An account's insights for one UTC day."""

    account = owning_account(_("account"))
    day = models.DateField(_("day"))
    followers = models.BigIntegerField(
        _("followers"), null=True, help_text=_("At the day's end, if the count had changed.")
    )
    views = models.BigIntegerField(_("views"), default=0, db_default=0)

    class Meta:
        db_table = "daily_figures"
        verbose_name = _("day's figures")
        verbose_name_plural = _("days' figures")
        constraints = [models.UniqueConstraint(fields=["account", "day"], name="figures_of_a_day")]


class ViewBucket(Numbered):
    """Which batch of views was last moved here from one of Redis's buckets."""

    slot = models.SmallIntegerField(_("slot"), primary_key=True)
    last_batch = models.CharField(_("last batch"), max_length=32)

    class Meta:
        db_table = "view_bucket"
        verbose_name = _("view bucket")
        verbose_name_plural = _("view buckets")


class FollowerSketch(Numbered):
    """A HyperLogLog of an account's followers, up to one follow."""

    account = models.OneToOneField(
        User, models.CASCADE, primary_key=True, related_name="+", verbose_name=_("account")
    )
    registers = models.BinaryField()
    last_follow_id = models.BigIntegerField(_("last follow"))
    built_at = models.DateTimeField(_("built"))

    class Meta:
        db_table = "follower_sketch"
        verbose_name = _("follower sketch")
        verbose_name_plural = _("follower sketches")
