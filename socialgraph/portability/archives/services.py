from typing import IO

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.states import lock_confirmed_account
from core import outbox
from core.errors import Refused
from socialgraph.portability.archives.container import Container
from socialgraph.portability.archives.jobs import check_archive, import_archive
from socialgraph.portability.archives.selectors import own_import
from socialgraph.portability.files import ARCHIVE_FILES
from socialgraph.portability.models import ArchiveImport

State = ArchiveImport.State


def upload(*, account_id: int, file: IO[bytes], file_name: str) -> ArchiveImport:
    """It takes the place of the account's last one. Raises `Refused`, having stored nothing."""
    archive = Container(file)
    with transaction.atomic():  # Once ahead of the copy, which may take minutes.
        _require_free(account_id)
    with ARCHIVE_FILES.saving(archive.file) as (name, size), outbox.atomic(account_id):
        _require_free(account_id)
        ArchiveImport.objects.filter(account_id=account_id).delete()
        job = ArchiveImport.objects.create(
            account_id=account_id, file_name=file_name[-100:], stored_as=name, size=size
        )
        outbox.enqueue(check_archive, account_id=account_id, import_id=job.pk)
    return job


def _require_free(account_id: int) -> None:
    lock_confirmed_account(account_id)
    busy = ArchiveImport.objects.filter(state__in=[State.CHECKING, State.RUNNING])
    if busy.filter(account_id=account_id).exists():
        raise Refused(_("Another archive is being read. Wait for it, or stop it."))


def start(*, account_id: int, import_id: int, takes_profile: bool, trusts_names: bool) -> None:
    """A repeat changes nothing. Raises `NotFound`."""
    choices = {"takes_profile": takes_profile, "trusts_names": trusts_names}
    with outbox.atomic(account_id):
        ready = ArchiveImport.objects.filter(
            pk=own_import(account_id, import_id).pk, state=State.READY
        )
        if ready.update(state=State.RUNNING, **choices):
            outbox.enqueue(import_archive, account_id=account_id, import_id=import_id)


@transaction.atomic
def discard(*, account_id: int, import_id: int) -> None:
    """One that is running stops where it is."""
    for job in ArchiveImport.objects.select_for_update().filter(
        account_id=account_id, pk=import_id
    ):
        job.delete()
