from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from feeds.media.pictures import Picture
from feeds.models import OPEN, Image, Post
from socialgraph.core.cache.values import CachedValues


@dataclass(frozen=True, slots=True)
class CachedPost:
    id: int
    author_id: int
    visibility: str
    created_at: datetime
    place_in_day: int = 1
    text: str = ""
    warning: str = ""
    sensitive: bool = False
    language: str = ""
    edited_at: datetime | None = None
    parent_id: int | None = None
    parent_author_id: int | None = None
    original_id: int | None = None
    reply_count: int = 0
    repost_count: int = 0
    like_count: int = 0
    ref: str = ""
    was_bookmarked: bool = False
    mentions: dict[str, int] = field(default_factory=dict)
    pictures: tuple[Picture, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.visibility in OPEN


_COLUMNS = [each.name for each in fields(CachedPost) if each.name != "pictures"]


def _load(ids: Sequence[int]) -> dict[int, CachedPost | None]:
    rows: list[Any] = list(Post.objects.filter(pk__in=ids).values(*_COLUMNS, "image_ids"))
    images = Image.objects.in_bulk([id for row in rows for id in row["image_ids"]])
    for row in rows:
        own = (images[id] for id in row.pop("image_ids") if id in images)
        row["pictures"] = tuple(Picture.of(each, is_open=row["visibility"] in OPEN) for each in own)
    # A deleted post stays in inboxes, so its absence is cached too.
    return dict.fromkeys(ids) | {row["id"]: CachedPost(**row) for row in rows}


POSTS = CachedValues("post", id_type=int, shape=CachedPost | None, load=_load)
