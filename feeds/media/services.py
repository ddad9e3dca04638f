"""An image is uploaded, and then attached to one post. One that is in none for a day is deleted."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import IO, Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.states import lock_own_account
from core import outbox
from core.errors import NotFound, Refused, TooMany
from core.images import storage
from core.images.processing import process
from feeds.media.images import SIZES, CachedImage, storage_name
from feeds.models import Image

MAX_UNUSED = 100
UNUSED_LIFE = timedelta(days=1)
BATCH = 500
Details = Mapping[str, Any]
"""An image's `description`, its `focus`, or both."""


def upload(*, owner_id: int, file: IO[bytes], **details: Any) -> CachedImage:
    """Convert and store an image. Raises `Refused` for a file that is no usable one."""
    made = process(file)
    name = f"{uuid4().hex}.{made.extension}"
    contents = {storage_name(size, name): getattr(made, size) for size in SIZES}
    with storage.saving(contents), transaction.atomic():
        lock_own_account(owner_id)
        if unused(owner_id).filter(detached_at=None).count() >= MAX_UNUSED:
            message = _("You have %(limit)d images in no post. They are cleared after a day.")
            raise TooMany(message, limit=MAX_UNUSED)
        row = Image.objects.create(
            owner_id=owner_id,
            name=name,
            width=made.width,
            height=made.height,
            blurhash=made.blurhash,
            **details,
        )
    return CachedImage.of(row)


def unused(owner_id: int) -> QuerySet[Image]:
    return Image.objects.filter(owner_id=owner_id, post_id=None)


def unused_image(*, owner_id: int, image_id: int) -> CachedImage:
    if row := unused(owner_id).filter(pk=image_id).first():
        return CachedImage.of(row)
    raise NotFound(_("You have no such image that is not yet in a post."))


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
    images.update(post_id=None, detached_at=timezone.now())


def discard(images: QuerySet[Image]) -> int:
    """Delete these images, inside a write. The files go once it has committed."""
    names = dict(images.select_for_update().order_by("pk").values_list("pk", "name"))
    if names:
        Image.objects.filter(pk__in=names).delete()
        storage.discard(storage_name(size, name) for name in names.values() for size in SIZES)
    return len(names)


@outbox.handler("feeds.discard_expired", inline_batches=1)
def discard_expired(progress: int | None) -> int | None:
    """Delete a batch of the images that have been in no post for a day."""
    loose = Image.objects.filter(post_id=None).alias(since=Coalesce("detached_at", "created_at"))
    expired = loose.filter(since__lt=timezone.now() - UNUSED_LIFE)
    with outbox.atomic(outbox.SITE):
        discarded = discard(expired.filter(pk__in=expired.values("pk")[:BATCH]))
    return outbox.AGAIN if discarded == BATCH else None


def start_discarding(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(discard_expired)
