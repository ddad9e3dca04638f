"""An account's archive: a zip of `everything.json` and its images, which a worker makes."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.states import lock_own_account
from core import outbox
from core.db.paging import walk
from core.errors import TooMany
from core.images import public_images
from core.models import Queue
from feeds.media.images import storage_name
from feeds.models import Image, Post
from socialgraph.portability import parts
from socialgraph.portability.export.everything import DOCUMENT, FOLDER, everything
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
            for name, stored_as in _images(user):
                entry = ZipInfo(FOLDER + name, timezone.now().timetuple()[:6])  # Not deflated.
                with suppress(FileNotFoundError), default_storage.open(stored_as) as image:
                    archive.writestr(entry, image.read())
        with parts.saving(file) as (name, size):
            if not export.update(stored_as=name, size=size, finished_at=timezone.now()):
                parts.discard(name, size)


def _images(user: User) -> Iterator[tuple[str, str]]:
    for name in filter(None, [user.avatar, user.header]):
        yield name, public_images.storage_name(name)
    for posts in walk(Post.objects.all(), author_id=user.pk):
        images = Image.objects.filter(post_id__in=[post.pk for post in posts if post.image_ids])
        yield from ((image.name, storage_name("full", image.name)) for image in images)
