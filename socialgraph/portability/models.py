from django.db import models
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from core.db.models import Numbered
from core.text.fields import LineField
from follows.models import MAX_TITLE_LENGTH


class Import(Numbered):
    """An uploaded file of people. It changes nothing until its owner has seen it and starts it."""

    class Kind(models.TextChoices):
        FOLLOWS = "follows", _("Follows")
        BLOCKS = "blocks", _("Blocks")
        MUTES = "mutes", _("Mutes")
        LISTS = "lists", _("Lists")

    account = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("account"))
    file_name = models.CharField(_("file name"), max_length=100, blank=True)
    kind = models.CharField(
        _("kind"), max_length=10, choices=Kind, blank=True, help_text=_("Blank until it is known.")
    )
    language = models.CharField(_("language"), max_length=10, default=get_language)
    overwrites = models.BooleanField(_("overwrites"), default=False)
    removed = models.PositiveIntegerField(_("removed"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    started_at = models.DateTimeField(_("started"), null=True)
    finished_at = models.DateTimeField(_("finished"), null=True)

    class Meta:
        db_table = "people_import"
        verbose_name = _("import")
        verbose_name_plural = _("imports")


class ImportRow(models.Model):
    class Outcome(models.TextChoices):
        WAITING = "", _("Waiting")
        DONE = "done", _("Done")
        UNCHANGED = "unchanged", _("Already so")
        REQUESTED = "requested", _("Requested: the account approves its followers")
        MALFORMED = "malformed", _("Not a username or an address")
        BAD_OPTION = "bad_option", _("A value after the address cannot be read")
        BAD_TITLE = "bad_title", _("The list's title is missing, too long or not UTF-8")
        UNKNOWN = "unknown", _("No account here has this name")
        YOURSELF = "yourself", _("That is you")
        DUPLICATE = "duplicate", _("The same as an earlier row")
        UNCONFIRMED = "unconfirmed", _("From another site, and not confirmed as the same person")
        UNLISTED = "unlisted", _("Follow requested. Add it to the list once it has approved.")
        REFUSED = "refused", _("Refused")

    upload = models.ForeignKey(
        Import, models.CASCADE, db_index=False, related_name="rows", verbose_name=_("import")
    )
    line = models.PositiveIntegerField(_("line"))
    address = models.CharField(_("address"), max_length=300)
    is_foreign = models.BooleanField(_("from another site"), default=False)
    target_id = models.BigIntegerField(_("account id"), null=True)
    title = LineField(_("list"), max_length=MAX_TITLE_LENGTH, blank=True)
    options = models.JSONField(_("options"), default=dict)
    outcome = models.CharField(_("outcome"), max_length=20, choices=Outcome, blank=True)
    detail = models.TextField(_("detail"), blank=True)

    class Meta:
        db_table = "people_import_row"
        verbose_name = _("import row")
        verbose_name_plural = _("import rows")
        indexes = [
            models.Index(fields=["upload", "outcome", "id"], name="import_row_by_outcome"),
            models.Index(fields=["upload", "target_id"], name="import_row_by_target"),
        ]

    def __str__(self) -> str:
        return self.address

    @property
    def reason(self) -> str:
        return self.detail or self.get_outcome_display()
