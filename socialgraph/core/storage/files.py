"""A file is stored before its row commits, and deleted after its row has gone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from socialgraph.core import outbox, sql
from socialgraph.core.storage.backends import Unavailable
from socialgraph.embedded.backups import BACKUP_LOCK

BACKUP_WAIT = timedelta(seconds=10)


@contextmanager
def saving(contents: Mapping[str, bytes]) -> Iterator[None]:
    """Store these files, by name, for the write in the block. If either fails, they go again.

    Raises `Unavailable`.
    """
    try:
        for name, content in contents.items():
            default_storage.save(name, ContentFile(content))
        yield
    except BaseException:
        try:
            for name in contents:
                default_storage.delete(name)
        except Unavailable:
            with outbox.atomic(outbox.SITE):
                outbox.enqueue(DELETE_FILES, names=list(contents))
        raise


def delete_unused(names: Iterable[str]) -> outbox.Later | None:
    """A job's step, for files whose rows have gone. It waits while a backup runs.

    That backup's dump may still hold the rows.
    """
    [(is_free,)] = sql.rows("SELECT pg_try_advisory_xact_lock_shared(%s)", [BACKUP_LOCK])
    if not is_free:
        return outbox.Later(timezone.now() + BACKUP_WAIT)
    for name in names:
        default_storage.delete(name)
    return None


def _delete_files(cursor: None, *, names: Sequence[str]) -> outbox.Later | None:
    return delete_unused(names)


DELETE_FILES = outbox.Handler("core.delete_files", _delete_files)
