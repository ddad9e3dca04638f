"""A file is stored before its row commits, and deleted after its row has gone."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from core import outbox
from core.db import sql
from core.images.backends import Unavailable
from core.images.backup_lock import BACKUP_LOCK

BACKUP_WAIT = timedelta(seconds=10)


@contextmanager
def saving(contents: Mapping[str, bytes]) -> Iterator[None]:
    """Store these files, by name, for the write in the block. If either fails, they go again.

    Raises `Unavailable`.
    """
    with undoing(contents):
        for name, content in contents.items():
            default_storage.save(name, ContentFile(content))
        yield


@contextmanager
def undoing(names: Collection[str]) -> Iterator[None]:
    """If the block fails, delete the files that have these names by then."""
    try:
        yield
    except BaseException:
        try:
            for name in names:
                default_storage.delete(name)
        except Unavailable:
            with outbox.atomic(outbox.SITE):
                discard(names)
        raise


def discard(names: Iterable[str]) -> None:
    """Delete these files once the write under way has committed."""
    if unused := list(names):
        outbox.enqueue(delete_files, names=unused)


@outbox.handler("core.delete_files", inline_batches=1)
def delete_files(progress: None, *, names: Sequence[str]) -> outbox.Later | None:
    """Delete files, but not while a backup runs, whose dump may still hold their rows."""
    [(is_free,)] = sql.rows("SELECT pg_try_advisory_xact_lock_shared(%s)", [BACKUP_LOCK])
    if not is_free:
        return outbox.Later(timezone.now() + BACKUP_WAIT)
    for name in names:
        default_storage.delete(name)
    return None
