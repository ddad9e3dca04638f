"""Mastodon's Account."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from msgspec import UNSET, UnsetType

from accounts import names
from accounts.models import Visibility
from accounts.profiles.cache import Account
from core.api.entities import Day, Entity, Json, Timestamp, Url, about
from core.api.origins import Origin
from core.text import markup
from core.text.times import timestamp
from core.web.static import lasting_address

AVATAR, HEADER = lasting_address("site/avatar.png"), lasting_address("site/header.png")
_OUR_OWN_VISIBILITIES = {Visibility.MUTUALS.value, Visibility.TOPICS.value}


ExternalId = Annotated[
    str | UnsetType | None,
    about("Only to a service key and its tokens: its own id for the account, or null if none."),
]
Picture = Annotated[Url, about("The picture's address. It never moves.")]


class FieldEntity(Entity):
    """A labelled line of a profile."""

    name: Annotated[str, about("The label.")]
    value: Annotated[str, about("The content, as HTML.")]
    verified_at: Annotated[Timestamp | None, about("Always null.")] = None


class AccountEntity(Entity, kw_only=True):
    """A person or a topic."""

    id: Annotated[str, about("This site's id for it.")]
    external_id: ExternalId = UNSET
    username: Annotated[str, about("Its name in addresses and mentions.")]
    acct: Annotated[str, about("The same as `username`.")]
    url: Annotated[Url, about("Its profile page.")]
    uri: Annotated[Url, about("The same as `url`.")]
    display_name: Annotated[str, about("Its name in any script. It may be empty.")]
    note: Annotated[str, about("The bio, as HTML.")]
    avatar: Picture
    avatar_static: Picture
    header: Picture
    header_static: Picture
    locked: Annotated[bool, about("Whether a follow of it starts as a request.")]
    hide_collections: Annotated[bool, about("Whether it hides its two lists.")]
    suspended: Annotated[bool, about("If so, its profile is blank and its counts are 0.")]
    discoverable: Annotated[bool, about("Whether it may be suggested and listed.")]
    indexable: Annotated[bool, about("Whether others can search its posts.")]
    created_at: Annotated[Timestamp, about("When it was made.")]
    last_status_at: Annotated[Day | None, about("The UTC day of its latest post.")]
    statuses_count: Annotated[int, about("Its posts, replies and reposts, or a topic's posts.")]
    followers_count: Annotated[int, about("How many follow it.")]
    following_count: Annotated[int, about("How many it follows.")]
    fields: Annotated[list[FieldEntity], about("Up to four labelled lines.")]
    group: Annotated[bool, about("Whether it is a topic, which posts are sent `to`.")]
    bot: Annotated[bool, about("Always false.")] = False
    emojis: Annotated[Sequence[Json], about("Always empty.")] = ()
    roles: Annotated[Sequence[Json], about("Always empty.")] = ()

    @classmethod
    def of(cls, account: Account, origin: Origin, **more: Any) -> Self:
        """`more` has the further fields of a subclass."""
        url = f"{origin}/@{account.username}"
        avatar = origin.image(account.avatar_address) if account.avatar else origin + AVATAR
        header = origin.image(account.header_address) if account.header else origin + HEADER
        counts = account.counts
        return cls(
            id=str(account.id),
            external_id=external_id_for(account, origin),
            username=account.username,
            acct=account.username,
            url=url,
            uri=url,
            display_name=account.display_name,
            note=bio_html(account.bio, origin),
            avatar=avatar,
            avatar_static=avatar,
            header=header,
            header_static=header,
            locked=account.locked,
            hide_collections=account.hides_lists,
            suspended=account.suspended,
            discoverable=account.discoverable,
            indexable=account.searchable,
            created_at=timestamp(account.created_at),
            last_status_at=counts.last_post_at.date().isoformat() if counts.last_post_at else None,
            statuses_count=counts.posts,
            followers_count=counts.followers,
            following_count=counts.following,
            fields=[
                FieldEntity(name, line_html(value, origin))
                for name, value in account.profile_fields
            ],
            group=account.is_topic,
            **more,
        )


def external_id_for(account: Account, origin: Origin) -> str | UnsetType | None:
    """A key is told only its own ids."""
    if origin.key_id is None:
        return UNSET
    return account.external_id if account.key_id == origin.key_id else None


def bio_html(bio: str, origin: str) -> str:
    """The bio with its links. A mention leads to whoever has that name, which is not looked up."""
    return markup.linked(bio, origin, lambda name: name if names.is_valid(name) else None)


def line_html(text: str, origin: str) -> str:
    """As `bio_html`, for one line, with no paragraph round it."""
    return bio_html(text, origin).removeprefix("<p>").removesuffix("</p>")


def mastodon_visibility(visibility: str) -> str:
    """The visibility as apps know it: they refuse `mutuals` and `topics`."""
    return "private" if visibility in _OUR_OWN_VISIBILITIES else visibility
