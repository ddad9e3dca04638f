from django.db import models
from django.db.models.functions import Cast, Ln
from django.utils.translation import gettext_lazy as _

from accounts.models.accounts import User, flag
from core.db.models import Numbered

LATEST_POSTERS = (models.F("last_post_at").desc(nulls_last=True), models.F("user").desc())


class UserStat(Numbered):
    """An account's counts. Only `accounts.counts` writes to this table."""

    user = models.OneToOneField(
        User, models.CASCADE, db_constraint=False, related_name="stat", verbose_name=_("account")
    )
    follower_count = models.PositiveBigIntegerField(_("followers"), default=0, db_default=0)
    following_count = models.PositiveBigIntegerField(_("following"), default=0, db_default=0)
    post_count = models.PositiveBigIntegerField(_("posts"), default=0, db_default=0)
    is_hot = flag(_("hot"), _("Further changes to its followers are counted in buckets."))
    last_post_at = models.DateTimeField(_("last post"), null=True, blank=True)
    # An index on the count itself would be rewritten by every follow. This seldom changes.
    fame = models.GeneratedField(
        expression=Cast(
            4 * Ln(Cast(models.F("follower_count") + 1, models.FloatField())),
            models.SmallIntegerField(),
        ),
        output_field=models.SmallIntegerField(),
        db_persist=True,
    )
    # Each rises with every change to its list, so Redis can tell the next change from a late one.
    followers_version = models.BigIntegerField(default=0, db_default=0, editable=False)
    following_version = models.BigIntegerField(default=0, db_default=0, editable=False)

    class Meta:
        db_table = "user_stat"
        verbose_name = _("account's counts")
        verbose_name_plural = _("accounts' counts")
        indexes = [
            models.Index(fields=["user"], condition=models.Q(is_hot=True), name="stat_hot"),
            models.Index(fields=["fame"], name="stat_fame"),
            models.Index(*LATEST_POSTERS, name="stat_last_post"),
        ]


class FollowerBucket(Numbered):
    """A share of a hot account's follower count, so that new followers fight over no one row."""

    user = models.ForeignKey(
        User, models.CASCADE, db_constraint=False, db_index=False, verbose_name=_("account")
    )
    slot = models.PositiveSmallIntegerField(_("slot"))
    followers = models.BigIntegerField(_("followers gained"))

    class Meta:
        db_table = "follower_bucket"
        verbose_name = _("follower bucket")
        verbose_name_plural = _("follower buckets")
        constraints = [models.UniqueConstraint(fields=["user", "slot"], name="one_bucket_a_slot")]
