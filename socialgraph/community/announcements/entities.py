from collections.abc import Sequence
from typing import Annotated, Self

from msgspec import Meta

from accounts.profiles.entities import bio_html
from core.api.entities import Entity, Json, Timestamp
from core.api.origins import Origin
from core.text.times import timestamp
from socialgraph.community.models import Announcement


class AnnouncementEntity(Entity):
    id: str
    content: Annotated[str, Meta(description="HTML.")]
    published_at: Timestamp
    updated_at: Timestamp
    read: bool
    starts_at: Timestamp | None = None
    ends_at: Timestamp | None = None
    all_day: bool = False
    mentions: Sequence[Json] = ()
    statuses: Sequence[Json] = ()
    tags: Sequence[Json] = ()
    emojis: Sequence[Json] = ()
    reactions: Sequence[Json] = ()

    @classmethod
    def of(cls, row: Announcement, is_dismissed: bool, origin: Origin) -> Self:
        times = timestamp(row.created_at), timestamp(row.updated_at)
        return cls(str(row.pk), bio_html(row.text, origin), *times, is_dismissed)
