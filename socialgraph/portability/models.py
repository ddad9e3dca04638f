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


class Roster(Numbered):
    """People to invite, between their upload and its confirmation."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name=_("owner"))
    rows = models.JSONField(editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        db_table = "roster"
        verbose_name = _("roster")
        verbose_name_plural = _("rosters")


class StoredArchive(Numbered):
    """An account has one at a time. Its file is in `ARCHIVE_FILES`."""

    account = models.OneToOneField(
        User, models.CASCADE, related_name="+", verbose_name=_("account")
    )
    stored_as = models.CharField(max_length=32, default="", editable=False)
    size = models.PositiveBigIntegerField(_("bytes"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)

    class Meta:
        abstract = True


class Export(StoredArchive):
    finished_at = models.DateTimeField(_("finished"), null=True)

    class Meta:
        db_table = "archive_export"
        verbose_name = _("exported archive")
        verbose_name_plural = _("exported archives")


class ArchiveImport(StoredArchive):
    class State(models.TextChoices):
        CHECKING = "checking", _("Reading the archive")
        REFUSED = "refused", _("The archive is refused")
        READY = "ready", _("Ready to import")
        RUNNING = "running", _("Importing")
        STOPPED = "stopped", _("The import was stopped")
        FINISHED = "finished", _("The import has finished")

    file_name = models.CharField(_("file name"), max_length=100)
    language = models.CharField(_("language"), max_length=10, default=get_language)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.CHECKING)
    refusal = models.TextField(_("detail"), blank=True)
    takes_profile = models.BooleanField(default=False, editable=False)
    trusts_names = models.BooleanField(default=False, editable=False)
    # The next post gets a higher id, so that posts of one second keep their order.
    last_post_id = models.BigIntegerField(default=0, editable=False)

    class Meta:
        db_table = "archive_import"
        verbose_name = _("imported archive")
        verbose_name_plural = _("imported archives")


class ArchiveItem(Numbered):
    """One entry of an archive, and what became of it. They are imported by `rank` and `at`."""

    class Outcome(models.TextChoices):
        WAITING = "", _("Waiting")
        DONE = "done", _("Done")
        UNCHANGED = "unchanged", _("Already so")
        SKIPPED = "skipped", _("Left out")

    upload = models.ForeignKey(ArchiveImport, models.CASCADE, db_index=False, related_name="items")
    kind = models.CharField(max_length=30)
    rank = models.PositiveSmallIntegerField()
    at = models.DateTimeField()
    entry = models.TextField()
    source_id = models.TextField(default="")
    images = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    detail = models.TextField(blank=True)
    post_id = models.BigIntegerField(null=True)

    class Meta:
        db_table = "archive_item"
        verbose_name = _("entry of an archive")
        verbose_name_plural = _("entries of archives")
        indexes = [
            models.Index(fields=["upload", "outcome", "rank", "at", "id"], name="item_waiting"),
            models.Index(fields=["upload", "source_id"], name="item_by_source"),
        ]
