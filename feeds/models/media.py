from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import account_reference
from core.text.fields import LineField

MAX_DESCRIPTION_LENGTH = 1_500
# A clip has no poster until it is converted.
UNCONVERTED = Q(width=0)


class Image(models.Model):
    """A picture, whose two files are in Django's storage under `name`.

    It is an upload, the picture on a link card, or the poster of a clip, which it then stands for.
    """

    class Kind(models.TextChoices):
        IMAGE = "image", _("image")
        ANIMATION = "gifv", _("animation")
        VIDEO = "video", _("video")
        AUDIO = "audio", _("audio")

    owner = account_reference(_("owner"))
    post_id = models.BigIntegerField(_("post"), null=True, editable=False, db_index=True)
    scheduled_id = models.BigIntegerField(_("scheduled post"), null=True, editable=False)
    kind = models.CharField(
        _("kind"), max_length=5, choices=Kind, default=Kind.IMAGE, db_default=Kind.IMAGE
    )
    # A clip's file: the upload, until it is converted or has failed.
    stored_as = models.CharField(max_length=32, default="", db_default="", editable=False)
    size = models.PositiveBigIntegerField(_("bytes"), default=0, db_default=0, editable=False)
    seconds = models.FloatField(_("seconds"), null=True, editable=False)
    fault = models.SmallIntegerField(_("fault"), null=True, editable=False)
    name = models.CharField(_("file name"), max_length=40, unique=True, editable=False)
    width = models.PositiveIntegerField(_("width"), editable=False)
    height = models.PositiveIntegerField(_("height"), editable=False)
    description = LineField(_("alt text"), max_length=MAX_DESCRIPTION_LENGTH, blank=True)
    blurhash = models.CharField(max_length=40, default="", db_default="", editable=False)
    focus = ArrayField(models.FloatField(), default=list, db_default=[], editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    detached_at = models.DateTimeField(_("left its post"), null=True, editable=False)

    class Meta:
        db_table = "image"
        verbose_name = _("image")
        verbose_name_plural = _("images")
        indexes = [models.Index(fields=["owner"], condition=Q(post_id=None), name="image_unused")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_ready(self) -> bool:
        return bool(self.width)
