"""Gives the images that an earlier release stored their blurhashes. A migration queues the job."""

from django.core.files.storage import default_storage

from core import outbox
from core.errors import Refused, TooMany
from core.images.processing import process
from feeds.media.images import storage_name
from feeds.models import Image
from feeds.posts.cache import POSTS


@outbox.handler("feeds.add_blurhashes")
def add_blurhashes(progress: int | None) -> int | None:
    """`progress` is the last image id that is done."""
    if (image := Image.objects.filter(pk__gt=progress or 0, blurhash="").first()) is None:
        return None
    name, stored = storage_name("preview", image.name), Image.objects.filter(pk=image.pk)
    try:
        with default_storage.open(name) as file:
            blurhash = process(file).blurhash
    except TooMany:
        raise
    except (FileNotFoundError, Refused):  # It goes without, and holds up no other.
        return image.pk
    with outbox.atomic(outbox.SITE):
        stored.update(blurhash=blurhash)
        POSTS.forget(row.post_id for row in stored if row.post_id)
    return image.pk
