"""Mastodon's Status, which is its word for a post."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Annotated, Literal, Self

import msgspec
from msgspec import UNSET, UnsetType

from accounts.models import QuotePolicy
from accounts.profiles.cache import Account
from accounts.profiles.entities import (
    AccountEntity,
    ExternalId,
    external_id_for,
    mastodon_visibility,
)
from core.api.entities import Entity, Json, Timestamp, Url, about
from core.api.origins import Origin
from core.text.markup import tag_address
from core.text.times import timestamp
from feeds.media.entities import MediaAttachmentEntity
from feeds.posts import text
from feeds.posts.cache import Card
from feeds.posts.filter_entities import FilterResultEntity
from feeds.posts.selectors.filtering import catches_of
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.permissions import may_quote, may_reply, quote_policy
from feeds.posts.selectors.quotes import Quote, QuoteState, quote_in
from feeds.posts.selectors.versions import Version

Unused = Annotated[str, about("Always empty.")]
NoneHere = Annotated[Sequence[Json], about("Always empty.")]
Html = Annotated[str, about("The text, as HTML.")]
ContentWarning = Annotated[str, about("The content warning. It may be empty.")]
Sensitive = Annotated[bool, about("Whether its images are hidden until they are asked for.")]
Author = Annotated[AccountEntity, about("Its author.")]
Attachments = Annotated[list[MediaAttachmentEntity], about("Its images and clips.")]


class MentionEntity(Entity):
    """An account that a post mentions."""

    id: Annotated[str, about("The account's id.")]
    username: Annotated[str, about("Its present name.")]
    acct: Annotated[str, about("The same as `username`.")]
    url: Annotated[Url, about("Its profile page.")]
    external_id: ExternalId = UNSET

    @classmethod
    def of(cls, account: Account, origin: Origin) -> Self:
        name, known_as = account.username, external_id_for(account, origin)
        return cls(str(account.id), name, name, f"{origin}/@{name}", known_as)


class PollOptionEntity(Entity):
    """One answer of a poll."""

    title: Annotated[str, about("Its text.")]
    votes_count: Annotated[int | None, about("Null while the totals are hidden.")]


class PollEntity(Entity, kw_only=True):
    """A post's poll."""

    id: Annotated[str, about("The poll's id, which is not the post's.")]
    expires_at: Annotated[Timestamp, about("When it ends.")]
    expired: Annotated[bool, about("Whether it has ended.")]
    multiple: Annotated[bool, about("Whether a voter may choose several options.")]
    votes_count: Annotated[int, about("The choices made, over all options.")]
    voters_count: Annotated[int, about("How many have voted.")]
    options: Annotated[list[PollOptionEntity], about("In their order.")]
    voted: Annotated[bool, about("Whether I have. True for its author too, who cannot vote.")]
    own_votes: Annotated[Sequence[int], about("The places of my choices, from 0.")]
    emojis: NoneHere = ()

    @classmethod
    def of(cls, post: LoadedPost) -> Self:
        poll = post.poll
        assert poll
        totals: Sequence[int | None] = poll.totals or [None] * len(poll.options)
        return cls(
            id=str(poll.id),
            expires_at=timestamp(poll.ends_at),
            expired=poll.has_ended,
            multiple=poll.is_multiple,
            votes_count=poll.votes,
            voters_count=poll.voters,
            options=list(map(PollOptionEntity, poll.options, totals)),
            voted=bool(poll.own_choices) or post.row.author_id == post.viewer_id,
            own_votes=poll.own_choices,
        )


class PreviewCardEntity(Entity, kw_only=True):
    """What the page behind a post's first link says of itself."""

    url: Annotated[Url, about("The link.")]
    title: Annotated[str, about("The page's title.")]
    description: Annotated[str, about("The page's summary. It may be empty.")]
    provider_name: Annotated[str, about("The link's host.")]
    image: Annotated[Url | None, about("This site's copy of the page's picture.")]
    width: Annotated[int, about("Of `image`, in pixels, or 0.")]
    height: Annotated[int, about("Of `image`, in pixels, or 0.")]
    blurhash: Annotated[str | None, about("A blur to show until `image` has loaded.")]
    type: Annotated[str, about("Always `link`.")] = "link"
    authors: NoneHere = ()
    author_name: Unused = ""
    author_url: Unused = ""
    provider_url: Unused = ""
    html: Unused = ""
    embed_url: Unused = ""

    @classmethod
    def of(cls, card: Card, origin: Origin, holder_id: int | None) -> Self:
        image = card.image
        width, height = image.preview_size if image else (0, 0)
        return cls(
            url=card.url,
            title=card.title,
            description=card.description,
            provider_name=card.host,
            image=origin.image(image.preview_address, holder_id) if image else None,
            width=width,
            height=height,
            blurhash=image.blurhash if image else None,
        )


class QuoteEntity(Entity):
    """What a post quotes. Inside a quoted post, it has the id alone."""

    state: Annotated[QuoteState, about("`accepted` if it is shown, or else why it is not.")]
    quoted_status: Annotated["StatusEntity | UnsetType | None", about("If it is shown.")] = UNSET
    quoted_status_id: Annotated[str | UnsetType | None, about("Inside a quoted post.")] = UNSET

    @classmethod
    def of(cls, quote: Quote, origin: Origin, *, is_shallow: bool) -> Self:
        state, post = quote
        if is_shallow:
            return cls(state, quoted_status_id=str(post.id) if post else None)
        return cls(state, StatusEntity.of(post, origin, is_quoted=True) if post else None)


class QuoteApprovalEntity(Entity):
    """Who may quote a post."""

    automatic: Annotated[Sequence[str], about("`public`, `followers` or, for nobody, empty.")]
    current_user: Annotated[str, about("`automatic` if I may, and else `denied`.")]
    manual: Annotated[Sequence[str], about("Always empty.")] = ()


class ReasonEntity(Entity):
    """Why a post is in catching up or, if that is for a followed hashtag, in home."""

    type: Annotated[
        Literal["followed_tag", "replied", "reposted", "liked", "rarely_posts"],
        about("What my follows did, or what else brought it here."),
    ]
    text: Annotated[str, about("A sentence that says all of it.")]
    tag: Annotated[str | None, about("The hashtag that I follow.")] = None
    count: Annotated[int, about("How many of my follows did that.")] = 0
    account_ids: Annotated[Sequence[str], about("Those whom `text` names.")] = ()


class StatusEntity(Entity, kw_only=True):
    """A post, a reply, a repost or a message."""

    id: Annotated[str, about("It rises with the post's time, and feeds are in its order.")]
    uri: Annotated[Url, about("The same as `url`.")]
    url: Annotated[Url, about("Its page.")]
    created_at: Annotated[Timestamp, about("When it was posted, or what a service key gave.")]
    edited_at: Annotated[Timestamp | None, about("When it was last edited.")]
    account: Author
    to: Annotated[list[AccountEntity], about("The topics that it is in.")]
    content: Html
    data: Annotated[Json | None, about("What a service key attached.")]
    visibility: Annotated[str, about("`public`, `unlisted`, `private` or `direct`.")]
    audience: Annotated[str, about("As `visibility`, but it can be `mutuals` or `topics`.")]
    sensitive: Sensitive
    spoiler_text: ContentWarning
    language: Annotated[str | None, about("The BCP 47 tag that its author gave.")]
    in_reply_to_id: Annotated[str | None, about("The post that it answers.")]
    in_reply_to_account_id: Annotated[str | None, about("The author of that post.")]
    reblog: Annotated["StatusEntity | None", about("What a repost repeats.")]
    media_attachments: Attachments
    mentions: Annotated[list[MentionEntity], about("The accounts that it mentions.")]
    tags: Annotated[list[Json], about("Its hashtags, each with `name` and `url`.")]
    replies_count: Annotated[int, about("Its direct replies.")]
    reblogs_count: Annotated[int, about("Its reposts.")]
    favourites_count: Annotated[int, about("Its likes.")]
    quotes_count: Annotated[int, about("The posts that quote it.")]
    favourited: Annotated[bool, about("I like it.")]
    reblogged: Annotated[bool, about("I have reposted it.")]
    bookmarked: Annotated[bool, about("I have bookmarked it.")]
    muted: Annotated[bool, about("I have muted its thread.")]
    pinned: Annotated[bool, about("Its author has pinned it.")]
    poll: Annotated[PollEntity | None, about("Its poll.")]
    card: Annotated[PreviewCardEntity | None, about("Of its first link, once that is fetched.")]
    quote: Annotated[QuoteEntity | None, about("What it quotes.")]
    quote_approval: Annotated[QuoteApprovalEntity, about("Who may quote it.")]
    reply_policy: Annotated[str, about("Who may reply.")]
    may_reply: Annotated[bool, about("Whether I may.")]
    ref: Annotated[str | None, about("Its author's own reference for it.")]
    filtered: Annotated[list[FilterResultEntity], about("Those of my filters that catch it.")]
    text: Annotated[str | UnsetType, about("The plain text, in the answer to a delete.")] = UNSET
    emojis: NoneHere = ()

    @classmethod
    def of(cls, post: LoadedPost, origin: Origin, *, is_quoted: bool = False) -> Self:
        row, account = post.row, AccountEntity.of(post.author, origin)
        url = f"{account.url}/{row.id}"
        is_for_anyone = row.is_open and not (row.topic_ids or post.author.is_for_members)
        holder_id = None if is_for_anyone else post.viewer_id
        shown, quote, audience = post.original or post, quote_in(post), post.audience
        content = text.as_html(row.text, post.mentions, origin)
        return cls(
            id=str(row.id),
            uri=url,
            url=url,
            created_at=timestamp(row.created_at),
            edited_at=timestamp(row.edited_at) if row.edited_at else None,
            account=account,
            to=[AccountEntity.of(topic.account, origin) for topic in post.topics],
            data=msgspec.json.decode(row.data) if row.data else None,
            content=_link_to(quote.post, origin) + content if quote and quote.post else content,
            visibility=mastodon_visibility(audience),
            audience=audience,
            sensitive=row.sensitive or bool(row.warning),
            spoiler_text=row.warning,
            language=row.language or None,
            in_reply_to_id=str(row.parent_id) if row.parent_id else None,
            in_reply_to_account_id=str(row.parent_author_id) if row.parent_author_id else None,
            reblog=cls.of(post.original, origin) if post.original else None,
            media_attachments=[MediaAttachmentEntity.of(i, origin, holder_id) for i in row.images],
            mentions=[MentionEntity.of(each, origin) for each in post.mentions.values()],
            tags=[{"name": name, "url": origin + tag_address(name)} for name in row.tags],
            replies_count=row.reply_count,
            reblogs_count=row.repost_count,
            favourites_count=row.like_count,
            favourited=post.liked,
            reblogged=post.reposted,
            bookmarked=post.bookmarked,
            quotes_count=row.quote_count,
            muted=post.muted,
            pinned=row.pinned_at is not None,
            poll=PollEntity.of(post) if post.poll else None,
            card=PreviewCardEntity.of(post.card, origin, holder_id) if post.card else None,
            quote=QuoteEntity.of(quote, origin, is_shallow=is_quoted) if quote else None,
            quote_approval=_approval(quote_policy(shown.row), may_quote(shown)),
            reply_policy=shown.row.reply_policy,
            may_reply=may_reply(shown),
            ref=row.ref or None,
            filtered=list(map(FilterResultEntity.of, catches_of(post))),
        )


class ExplainedStatusEntity(StatusEntity, kw_only=True):
    """A post in home or in catching up."""

    reason: Annotated[ReasonEntity | UnsetType, about("Unless a follow is reason enough.")] = UNSET


class StatusSourceEntity(Entity):
    """A post as it was typed."""

    id: Annotated[str, about("The post's id.")]
    text: Annotated[str, about("The plain text.")]
    spoiler_text: ContentWarning


class StatusEditEntity(Entity):
    """One version of a post."""

    content: Html
    spoiler_text: ContentWarning
    sensitive: Sensitive
    created_at: Annotated[Timestamp, about("When this version was written.")]
    account: Author
    media_attachments: Attachments
    poll: Annotated[Json | None, about("Its `options`, each with a `title`.")]
    quote: Annotated[QuoteEntity | None, about("What the post quotes.")]
    emojis: NoneHere = ()

    @classmethod
    def of(cls, version: Version, origin: Origin) -> Self:
        status = StatusEntity.of(version.post, origin)
        options = [{"title": title} for title in version.poll_options]
        said = (status.content, status.spoiler_text, status.sensitive, status.created_at)
        poll = {"options": options} if options else None
        return cls(*said, status.account, status.media_attachments, poll, status.quote)


class ContextEntity(Entity):
    """A post's thread."""

    ancestors: Annotated[list[StatusEntity], about("The posts above it, from the first.")]
    descendants: Annotated[list[StatusEntity], about("The replies below it, depth first.")]


@cache
def _approval(policy: str, may: bool) -> QuoteApprovalEntity:
    automatic = () if policy == QuotePolicy.NOBODY else (policy,)
    return QuoteApprovalEntity(automatic, "automatic" if may else "denied")


def _link_to(quoted: LoadedPost, origin: Origin) -> str:
    """For apps that know no quotes. Those that do hide it by its class."""
    url = escape(origin + quoted.address)
    return f'<p class="quote-inline">RE: <a href="{url}">{url}</a></p>'
