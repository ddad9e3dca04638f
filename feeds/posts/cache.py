from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import fields, replace

from accounts.models import QuotePolicy, Visibility
from core.cache.values import CachedValues
from core.db import sql
from core.text.tokens import hashtags
from feeds.media.images import CachedImage
from feeds.models import OPEN, Image, ReplyPolicy

_DIRECT = Visibility.DIRECT.value


class Card(msgspec.Struct, frozen=True):
    """What a link's page says of itself. Rows store this."""

    url: str
    title: str
    description: str
    image: CachedImage | None

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or "").removeprefix("www.")


class CachedPost(msgspec.Struct, frozen=True, omit_defaults=True):
    """A row of `post` with its images, the same for every viewer.

    Each field but the last three is read from the column of that name.
    """

    id: int
    author_id: int
    visibility: str
    created_at: datetime
    admits_addressees: bool
    place_in_day: int = 1
    text: str = ""
    warning: str = ""
    sensitive: bool = False
    language: str = ""
    edited_at: datetime | None = None
    parent_id: int | None = None
    parent_author_id: int | None = None
    original_id: int | None = None
    topic_ids: tuple[int, ...] = ()
    is_relay: bool = False
    thread_id: int | None = None
    quoted_id: int | None = None
    is_quote_revoked: bool = False
    quote_policy: str = QuotePolicy.EVERYONE.value
    reply_policy: str = ReplyPolicy.EVERYONE.value
    poll_id: int | None = None
    card: Card | None = None
    pinned_at: datetime | None = None
    quote_count: int = 0
    reply_count: int = 0
    repost_count: int = 0
    like_count: int = 0
    data: str = ""
    ref: str = ""
    was_bookmarked: bool = False
    was_muted: bool = False
    mentions: dict[str, int] = msgspec.field(default_factory=dict)
    tags: tuple[str, ...] = ()
    poll_options: tuple[str, ...] = ()
    images: tuple[CachedImage, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.visibility in OPEN

    @property
    def is_message(self) -> bool:
        return self.visibility == _DIRECT

    @property
    def thread(self) -> int:
        """The id of its thread's first post, or of its conversation."""
        return self.thread_id or self.id

    @property
    def addressee_ids(self) -> set[int]:
        return {*self.mentions.values(), *filter(None, [self.parent_author_id])}

    @property
    def public_tags(self) -> tuple[str, ...]:
        return self.tags if self.visibility == Visibility.PUBLIC else ()

    @property
    def texts(self) -> list[str]:
        """All that its author wrote in it."""
        descriptions = [image.description for image in self.images]
        return [*filter(None, [self.warning, self.text, *self.poll_options, *descriptions])]

    def addresses(self, account_id: int | None) -> bool:
        """Whether it mentions or answers this account."""
        return account_id is not None and (
            account_id == self.parent_author_id or account_id in self.mentions.values()
        )


# As JSON, which is read straight into the struct. Not by the ORM: see `sql.prepared`.
_LOAD = f"""
    SELECT row_to_json(post)::text, image_ids FROM (
        SELECT {", ".join(each.name for each in fields(CachedPost)[:-3])}, image_ids,
        CASE WHEN poll_id IS NULL THEN '{{}}' ELSE
            ARRAY(SELECT unnest(options) FROM poll WHERE poll.id = poll_id)
        END AS poll_options
        FROM post WHERE id = ANY((SELECT %s::bigint[])::bigint[])
    ) AS post
"""
_decode = msgspec.json.Decoder(CachedPost).decode


def _load(ids: Sequence[int]) -> dict[int, CachedPost | None]:
    rows = [(_decode(post), own) for post, own in sql.prepared(_LOAD, [sql.id_array(ids)])]
    images = Image.objects.in_bulk([id for _post, own in rows for id in own])
    # A deleted post stays in inboxes, so its absence is cached too.
    found: dict[int, CachedPost | None] = dict.fromkeys(ids)
    for post, own in rows:
        found_images = tuple(CachedImage.of(images[id]) for id in own if id in images)
        found[post.id] = replace(post, images=found_images, tags=tuple(hashtags(post.text)))
    return found


POSTS = CachedValues("post", id_type=int, shape=CachedPost | None, load=_load)
