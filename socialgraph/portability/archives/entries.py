"""What an archive can hold, in this site's terms. Both formats are read into these."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

from accounts.models import MessagePolicy, QuotePolicy, Visibility
from feeds import models as feeds
from feeds.models import ReplyPolicy

Text = Annotated[str, Meta(max_length=100_000, pattern=r"\A[^\x00]*\Z")]
Name = Annotated[str, Meta(max_length=2_000, pattern=r"\A[^\x00]*\Z")]
Moment = Annotated[datetime, Meta(tz=True)]
AccountId = Annotated[int, Meta(ge=0, lt=2**62)]
SourceId = AccountId | Annotated[str, Meta(max_length=500, pattern=r"\A[^\x00]*\Z")]


class Profile(Struct):
    username: Name
    id: AccountId | None = None
    site_mark: Name = ""
    is_for_members: bool = False
    """Whether that site was."""
    display_name: Text = ""
    bio: Text = ""
    profile_fields: list[tuple[Text, Text]] = []
    avatar_file: Name = ""
    header_file: Name = ""
    locked: bool = False
    hides_lists: bool = False
    discoverable: bool = True
    searchable: bool = True
    hears_only_followed: bool = False
    wants_digest: bool | None = None
    wants_reminders: bool | None = None
    wants_announcements: bool | None = None
    language: Name | None = None
    time_zone: Name | None = None
    default_visibility: Visibility = Visibility.PUBLIC
    quote_policy: QuotePolicy = QuotePolicy.EVERYONE
    message_policy: MessagePolicy = MessagePolicy.EVERYONE


class Attachment(Struct):
    file: Name = ""
    description: Text = ""
    focus: (
        tuple[Annotated[float, Meta(ge=-1, le=1)], Annotated[float, Meta(ge=-1, le=1)]] | None
    ) = None


class Poll(Struct):
    options: Annotated[list[Text], Meta(max_length=100)]


class Post(Struct):
    id: SourceId
    created_at: Moment
    visibility: Name
    edited_at: Moment | None = None
    text: Text = ""
    warning: Text = ""
    sensitive: bool = False
    language: Name = ""
    parent_id: SourceId | None = None
    original_id: SourceId | None = None
    quoted_id: SourceId | None = None
    quote_policy: QuotePolicy = QuotePolicy.NOBODY
    reply_policy: ReplyPolicy = ReplyPolicy.EVERYONE
    pinned_at: Moment | None = None
    poll: Poll | None = None
    admits_addressees: bool = False
    mentions: dict[Name, AccountId] = field(default_factory=dict)
    images: Annotated[list[Attachment], Meta(max_length=100)] = []


class Person(Struct):
    """The other side of a follow, block, mute, note or dismissal, with the terms of that."""

    username: Name
    id: AccountId | None = None
    shows_reposts: bool = True
    notifies: bool = False
    daily_cap: int = 0
    hides_notifications: bool = True
    expires_at: Moment | None = None
    text: Text = ""


class AccountList(Struct):
    """A list or a starter pack."""

    title: Name
    members: list[Name]
    member_ids: list[AccountId] = []
    replies_policy: Name = "list"
    is_exclusive: bool = False
    description: Text = ""


class Keyword(Struct):
    text: Name
    is_whole_word: bool = True


class Filter(Struct):
    title: Name
    contexts: Annotated[list[feeds.FilterContext], Meta(min_length=1, max_length=10)]
    action: feeds.Filter.Action = feeds.Filter.Action.FOLD
    expires_at: Moment | None = None
    keywords: list[Keyword] = []


class Tag(Struct):
    name: Name


class Bookmark(Struct):
    post_id: SourceId


Entry = Profile | Post | Person | AccountList | Filter | Tag | Bookmark
PROFILE = "profile"
# By their names in `everything.json`, in the order in which they are imported.
KINDS: dict[str, type[Entry]] = {
    PROFILE: Profile,
    **dict.fromkeys(["blocks", "mutes", "following", "following_suspended"], Person),
    **dict.fromkeys(["requests_sent", "notes", "dismissed_suggestions"], Person),
    "lists": AccountList,
    "starter_packs": AccountList,
    "filters": Filter,
    "followed_tags": Tag,
    "posts": Post,
    "bookmarks": Bookmark,
}
