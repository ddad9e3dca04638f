from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta
from rest_framework.request import Request

from accounts.profiles.entities import bio_html
from core.api.entities import Entity, Json, Timestamp
from core.api.views import ApiView, operation
from core.text.times import timestamp
from socialgraph.community.announcements import selectors, services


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


class Announcements(ApiView):
    @operation()
    def get(self, request: Request) -> list[AnnouncementEntity]:
        """The latest 20 announcements that have not ended, oldest first."""
        return [
            AnnouncementEntity(
                id=str(row.pk),
                content=bio_html(row.text, self.origin),
                published_at=timestamp(row.created_at),
                updated_at=timestamp(row.updated_at),
                read=is_dismissed,
            )
            for row, is_dismissed in reversed(selectors.current(self.user_id))
        ]


class DismissAnnouncement(ApiView):
    @operation("write:accounts")
    def post(self, request: Request, announcement_id: int) -> None:
        """Mark an announcement as read."""
        services.dismiss(account_id=self.user_id, announcement_id=announcement_id)
