"""An image is uploaded, and then attached to one post. One that is in none for a day is deleted."""

import time
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from threading import Semaphore
from typing import IO, Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.states import lock_own_account
from core import outbox
from core.clips.processing import cause
from core.errors import NotFound, Refused, TooMany
from core.images import storage
from feeds.media import files
from feeds.media.images import CachedImage
from feeds.media.jobs import convert_clip
from feeds.models import UNCONVERTED, Image

MAX_UNUSED = 100
# Of one account's clips, so that nobody else waits long behind them.
MAX_WAITING = 8
WAIT_SECONDS = 20
# A process has four threads for uploads, and the others must stay free.
_waiting_threads = Semaphore(1)
UNUSED_LIFE = timedelta(days=1)
BATCH = 500
Details = Mapping[str, Any]
"""An image's `description`, its `focus`, or both."""


def upload(
    *, owner_id: int, file: IO[bytes], converts_clip: bool = False, **details: Any
) -> CachedImage:
    """Store an image, or a clip, which a worker then converts. Raises `Refused`."""
    with files.stored(file, converts_clip=converts_clip) as columns, outbox.atomic(owner_id):
        lock_own_account(owner_id)
        if unused(owner_id).filter(detached_at=None).count() >= MAX_UNUSED:
            message = _("You have %(limit)d images in no post. They are cleared after a day.")
            raise TooMany(message, limit=MAX_UNUSED)
        image = CachedImage.of(Image.objects.create(owner_id=owner_id, **columns, **details))
        if not image.is_ready:
            if unused(owner_id).filter(UNCONVERTED, fault=None).count() > MAX_WAITING:
                message = _("%(limit)d clips of yours are being converted. Wait for those first.")
                raise TooMany(message, limit=MAX_WAITING)
            outbox.enqueue(convert_clip, image_id=image.id)
    return image


def awaited(images: list[CachedImage]) -> list[CachedImage]:
    """These once their clips are converted or have failed, if that is soon and a thread is free."""
    if all(image.is_ready for image in images) or not _waiting_threads.acquire(blocking=False):
        return images
    deadline = time.monotonic() + WAIT_SECONDS
    rows = Image.objects.filter(pk__in=[image.id for image in images])
    try:
        while rows.filter(UNCONVERTED, fault=None).exists() and time.monotonic() < deadline:
            time.sleep(0.2)
    finally:
        _waiting_threads.release()
    return list(map(CachedImage.of, rows.order_by("pk"))) or images


def unused(owner_id: int) -> QuerySet[Image]:
    return Image.objects.filter(owner_id=owner_id, post_id=None, scheduled_id=None)


def unused_image(*, owner_id: int, image_id: int) -> CachedImage:
    if row := unused(owner_id).filter(pk=image_id).first():
        return CachedImage.of(row)
    raise NotFound(_("You have no such image that is not yet in a post."))


def delete_unused(*, owner_id: int, image_id: int) -> None:
    """Raises `NotFound`."""
    with outbox.atomic(owner_id):
        discard(unused(owner_id).filter(pk=unused_image(owner_id=owner_id, image_id=image_id).id))


def require_usable(image: CachedImage) -> None:
    """Raises `Refused`, with the cause, for a clip that could not be converted."""
    if image.fault:
        raise Refused(cause(image.fault))


def require_ready(*, owner_id: int, image_ids: Sequence[int]) -> None:
    """The same, and also for one that is still to be converted."""
    for row in unused(owner_id).filter(UNCONVERTED, pk__in=image_ids):
        require_usable(CachedImage.of(row))
        raise Refused(_("A clip is still being converted. Send this again in a moment."))


def attach(*, owner_id: int, post_id: int, image_ids: Sequence[int]) -> None:
    """Give a post these further images, inside its write. Raises `Refused`."""
    attached = unused(owner_id).filter(pk__in=image_ids).update(post_id=post_id) if image_ids else 0
    if attached < len(image_ids):
        raise Refused(
            _("An image is not yours, is in another post or has expired."), parameter="media_ids"
        )


def describe(images: QuerySet[Image], details_by_id: Mapping[int, Details]) -> bool:
    """Change the details of some of these images, and say if any changed."""
    changed = [
        images.filter(pk=id).exclude(**details).update(**details)
        for id, details in details_by_id.items()
        if details
    ]
    return any(changed)


def detach(images: QuerySet[Image]) -> None:
    """Take them out of their post, inside its write. Their owner can use them again for a day."""
    images.update(post_id=None, scheduled_id=None, detached_at=timezone.now())


def discard(images: QuerySet[Image]) -> int:
    """Delete these images, inside a write. The files go once it has committed."""
    if rows := list(images.select_for_update().order_by("pk")):
        Image.objects.filter(pk__in=[row.pk for row in rows]).delete()
        storage.discard(name for row in rows for name in files.names_of(row))
    return len(rows)


@outbox.handler("feeds.discard_expired", inline_batches=1)
def discard_expired(progress: int | None) -> int | None:
    """Delete a batch of the images that have been in no post for a day."""
    loose = Image.objects.filter(post_id=None, scheduled_id=None)
    expired = loose.alias(since=Coalesce("detached_at", "created_at")).filter(
        since__lt=timezone.now() - UNUSED_LIFE
    )
    with outbox.atomic(outbox.SITE):
        discarded = discard(expired.filter(pk__in=expired.values("pk")[:BATCH]))
    return outbox.AGAIN if discarded == BATCH else None


def start_discarding(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(discard_expired)
