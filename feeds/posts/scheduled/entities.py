"""Mastodon's ScheduledStatus."""

from typing import Annotated, Self

from accounts.profiles.entities import mastodon_visibility
from core.api.entities import Entity, Json, Timestamp, about
from core.api.origins import Origin
from core.text.times import timestamp
from feeds.media.entities import MediaAttachmentEntity
from feeds.posts.scheduled.selectors import LoadedScheduledPost


class ScheduledStatusEntity(Entity):
    """A post of mine that waits for its time, or could not be sent."""

    id: Annotated[str, about("The post gets another when it is sent.")]
    scheduled_at: Annotated[Timestamp, about("When it is due.")]
    params: Annotated[Json, about("What it will be posted with. Its `status` is here as `text`.")]
    media_attachments: Annotated[
        list[MediaAttachmentEntity], about("The images and clips that are kept for it.")
    ]
    fault: Annotated[str | None, about("Why it was not sent when it was due.")]

    @classmethod
    def of(cls, scheduled: LoadedScheduledPost, origin: Origin) -> Self:
        row, terms = scheduled.row, scheduled.row.terms
        params = {
            "text": terms["text"],
            "spoiler_text": terms["warning"] or None,
            "sensitive": terms.get("sensitive", False),
            "language": terms.get("language") or None,
            "visibility": mastodon_visibility(terms["visibility"]),
            "audience": terms["visibility"],
            "media_ids": list(map(str, terms["image_ids"])) or None,
            "poll": terms.get("poll") or None,
            "in_reply_to_id": str(terms.get("parent_id") or "") or None,
            "quoted_status_id": str(terms.get("quoted_id") or "") or None,
            "quote_approval_policy": terms["quote_policy"],
            "scheduled_at": None,
            "idempotency": None,
            "application_id": 0,
            "with_rate_limit": False,
        }
        images = [
            MediaAttachmentEntity.of(each, origin, row.author_id) for each in scheduled.images
        ]
        return cls(str(row.pk), timestamp(row.due_at), params, images, row.fault or None)
