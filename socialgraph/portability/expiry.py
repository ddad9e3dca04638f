"""What a move leaves behind is kept for a week, and its files go with its rows."""

from datetime import datetime, timedelta

from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from socialgraph.portability.files import ARCHIVE_FILES
from socialgraph.portability.models import ArchiveImport, Export, Roster

KEPT_FOR = timedelta(days=7)


@receiver(post_delete, sender=Export)
@receiver(post_delete, sender=ArchiveImport)
def discard_file(*, instance: Export | ArchiveImport, **kwargs: object) -> None:
    ARCHIVE_FILES.discard(instance.stored_as, instance.size)


def discard_old(due_at: datetime) -> None:
    before = timezone.now() - KEPT_FOR
    idle = ArchiveImport.objects.exclude(state=ArchiveImport.State.RUNNING)
    for rows in (Export.objects.all(), Roster.objects.all(), idle):
        rows.filter(created_at__lt=before).delete()
