from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.db.paging import Cursor, Page, Pager
from core.errors import NotFound
from feeds.media.images import CachedImage
from feeds.models import Image, ScheduledPost


class LoadedScheduledPost(NamedTuple):
    row: ScheduledPost
    images: list[CachedImage]


def scheduled_posts(author_id: int, cursor: Cursor) -> Page[LoadedScheduledPost]:
    """The one that was written last comes first."""
    pager = Pager[LoadedScheduledPost](cursor)
    while window := pager.window:
        found = loaded(list(window.select(ScheduledPost.objects.all(), author_id=author_id)))
        pager.add(
            {each.row.pk: each.row.pk for each in found}, {each.row.pk: each for each in found}
        )
    return pager.page


def one_scheduled_post(author_id: int, scheduled_id: int) -> LoadedScheduledPost:
    """Raises `NotFound`."""
    if found := loaded(list(ScheduledPost.objects.filter(author_id=author_id, pk=scheduled_id))):
        return found[0]
    raise no_such_scheduled_post()


def no_such_scheduled_post() -> NotFound:
    return NotFound(_("You have no such scheduled post. It may have gone out."))


def loaded(rows: Collection[ScheduledPost]) -> list[LoadedScheduledPost]:
    stored = Image.objects.in_bulk([id for row in rows for id in row.terms["image_ids"]])
    images = {id: CachedImage.of(image) for id, image in stored.items()}
    return [
        LoadedScheduledPost(row, [images[id] for id in row.terms["image_ids"] if id in images])
        for row in rows
    ]
