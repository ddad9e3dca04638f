from collections.abc import Sequence
from typing import Annotated, Self

from accounts.profiles.entities import bio_html
from core.api.entities import Entity, Json, Timestamp, about
from core.api.origins import Origin
from core.text.times import timestamp
from socialgraph.community.models import Announcement


class AnnouncementEntity(Entity):
    """What the staff tell every member."""

    id: Annotated[str, about("By which it is dismissed.")]
    content: Annotated[str, about("HTML.")]
    published_at: Annotated[Timestamp, about("When it was written.")]
    updated_at: Annotated[Timestamp, about("When it was last saved.")]
    read: Annotated[bool, about("Whether I have dismissed it.")]
    starts_at: Annotated[Timestamp | None, about("Always null.")] = None
    ends_at: Annotated[Timestamp | None, about("Always null, even if it has an end.")] = None
    all_day: Annotated[bool, about("Always false.")] = False
    mentions: Annotated[Sequence[Json], about("Always empty.")] = ()
    statuses: Annotated[Sequence[Json], about("Always empty.")] = ()
    tags: Annotated[Sequence[Json], about("Always empty.")] = ()
    emojis: Annotated[Sequence[Json], about("Always empty.")] = ()
    reactions: Annotated[Sequence[Json], about("Always empty.")] = ()

    @classmethod
    def of(cls, row: Announcement, is_dismissed: bool, origin: Origin) -> Self:
        times = timestamp(row.created_at), timestamp(row.updated_at)
        return cls(str(row.pk), bio_html(row.text, origin), *times, is_dismissed)
