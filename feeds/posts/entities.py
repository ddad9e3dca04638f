"""Mastodon's Status, which is its word for a post."""

from collections.abc import Sequence
from typing import Annotated, Self

from msgspec import UNSET, Meta, UnsetType

from accounts.profiles.entities import AccountEntity, mastodon_visibility
from core.api.entities import Entity, Json, Timestamp, Url
from core.api.origins import Origin
from core.text.markup import tag_address
from core.text.times import timestamp
from core.text.tokens import hashtags
from feeds.media.entities import MediaAttachmentEntity
from feeds.posts import text
from feeds.posts.selectors.loading import LoadedPost


class MentionEntity(Entity):
    id: str
    username: str
    acct: str
    url: Url


class StatusEntity(Entity, kw_only=True):
    id: str
    uri: Url
    url: Url
    created_at: Timestamp
    edited_at: Timestamp | None
    account: AccountEntity
    content: Annotated[str, Meta(description="HTML.")]
    visibility: str
    audience: Annotated[str, Meta(description="As `visibility`, but it can be `mutuals`.")]
    sensitive: bool
    spoiler_text: str
    language: str | None
    in_reply_to_id: str | None
    in_reply_to_account_id: str | None
    reblog: "StatusEntity | None"
    media_attachments: list[MediaAttachmentEntity]
    mentions: list[MentionEntity]
    tags: list[Json]
    replies_count: int
    reblogs_count: int
    favourites_count: int
    favourited: bool
    reblogged: bool
    bookmarked: bool
    ref: str | None
    text: Annotated[str, Meta(description="In the answer to a delete.")] | UnsetType = UNSET
    emojis: Sequence[Json] = ()
    poll: Json | None = None
    card: Json | None = None
    muted: bool = False
    pinned: bool = False
    filtered: Sequence[Json] = ()

    @classmethod
    def of(cls, post: LoadedPost, origin: Origin) -> Self:
        row, account = post.row, AccountEntity.of(post.author, origin)
        url = f"{account.url}/{row.id}"
        holder_id = None if row.is_open else post.viewer_id
        return cls(
            id=str(row.id),
            uri=url,
            url=url,
            created_at=timestamp(row.created_at),
            edited_at=timestamp(row.edited_at) if row.edited_at else None,
            account=account,
            content=text.as_html(row.text, post.mentions, origin),
            visibility=mastodon_visibility(row.visibility),
            audience=row.visibility,
            sensitive=row.sensitive or bool(row.warning),
            spoiler_text=row.warning,
            language=row.language or None,
            in_reply_to_id=str(row.parent_id) if row.parent_id else None,
            in_reply_to_account_id=str(row.parent_author_id) if row.parent_author_id else None,
            reblog=cls.of(post.original, origin) if post.original else None,
            media_attachments=[MediaAttachmentEntity.of(i, origin, holder_id) for i in row.images],
            mentions=[
                MentionEntity(str(a.id), a.username, a.username, f"{origin}/@{a.username}")
                for a in post.mentions.values()
            ],
            tags=[{"name": name, "url": origin + tag_address(name)} for name in hashtags(row.text)],
            replies_count=row.reply_count,
            reblogs_count=row.repost_count,
            favourites_count=row.like_count,
            favourited=post.liked,
            reblogged=post.reposted,
            bookmarked=post.bookmarked,
            ref=row.ref or None,
        )


class StatusSourceEntity(Entity):
    id: str
    text: str
    spoiler_text: str


class StatusEditEntity(Entity):
    content: str
    spoiler_text: str
    sensitive: bool
    created_at: Timestamp
    account: AccountEntity
    media_attachments: list[MediaAttachmentEntity]
    emojis: Sequence[Json]


class ContextEntity(Entity):
    ancestors: list[StatusEntity]
    descendants: list[StatusEntity]
