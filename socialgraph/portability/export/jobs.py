"""An account's archive: a zip of `everything.json` and its files, which a worker makes."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.states import lock_own_account
from core import outbox
from core.batches import batched
from core.db.paging import walk
from core.errors import TooMany
from core.images import public_images
from core.models import Queue
from feeds.media.files import CLIPS
from feeds.media.images import CachedImage, storage_name
from feeds.models import Image, Post, ScheduledPost
from socialgraph.portability.export.everything import DOCUMENT, everything
from socialgraph.portability.export.posts import received_by
from socialgraph.portability.export.rows import FOLDER
from socialgraph.portability.files import ARCHIVE_FILES
from socialgraph.portability.models import Export

PAUSE = timedelta(minutes=5)


def start(*, account_id: int) -> None:
    """It takes the place of the last one. Raises `TooMany`."""
    with outbox.atomic(account_id):
        lock_own_account(account_id)
        if last := Export.objects.filter(account_id=account_id).first():
            if last.finished_at is None:
                return
            if timezone.now() < last.created_at + PAUSE:
                raise TooMany(_("You made an archive just now. Wait five minutes for another."))
            last.delete()
        export = Export.objects.create(account_id=account_id)
        outbox.enqueue(make_archive, account_id=account_id, export_id=export.pk)


@outbox.handler("site.make_archive", Queue.ARCHIVES)
def make_archive(progress: None, *, account_id: int, export_id: int) -> None:
    export = Export.objects.filter(pk=export_id)
    if not export.exists():
        return
    user = User.objects.get(pk=account_id)
    with TemporaryFile() as file:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            with archive.open(DOCUMENT, "w") as document:
                for piece in everything(user, settings.SOCIALGRAPH_URL):
                    document.write(piece.encode())
            for name, opened in _files(user):
                entry = ZipInfo(FOLDER + name, timezone.now().timetuple()[:6])  # Not deflated.
                with (
                    suppress(FileNotFoundError),
                    opened() as source,
                    archive.open(entry, "w") as target,
                ):
                    shutil.copyfileobj(source, target)
        with ARCHIVE_FILES.saving(file) as (name, size):
            if not export.update(stored_as=name, size=size, finished_at=timezone.now()):
                ARCHIVE_FILES.discard(name, size)


def _files(user: User) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    """Each one's name, and what opens it."""
    for name in filter(None, [user.avatar, user.header]):
        yield name, partial(default_storage.open, public_images.storage_name(name))
    for ids in batched(_image_ids(user.pk), 1_000):
        for row in Image.objects.filter(pk__in=ids):
            if (image := CachedImage.of(row)).is_clip:
                yield image.file_name, partial(CLIPS.opened, row.stored_as, row.size)
            else:
                yield image.name, partial(default_storage.open, storage_name("full", image.name))


def _image_ids(account_id: int) -> Iterator[int]:
    for posts in walk(Post.objects.all(), author_id=account_id):
        yield from (id for post in posts for id in post.image_ids)
    for rows in walk(ScheduledPost.objects.all(), author_id=account_id):
        yield from (id for row in rows for id in row.terms["image_ids"])
    yield from (image.id for message in received_by(account_id) for image in message.row.images)
