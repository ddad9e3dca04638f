"""The streams that a client can ask for. One of posts has its feed's rules."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.db.paging import Cursor, Page
from core.errors import NotFound, Refused
from core.text.tokens import tag_name
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import Rule
from feeds.timelines import selectors as feeds
from follows.lists.selectors import own_list

# Each with the scope that its route needs. Every post here is local.
SCOPES = {
    "user": "read:statuses",
    "user:notification": "read:notifications",
    "mutuals": "read:statuses",
    "list": "read:lists",
    "direct": "read:statuses",
    "relationships": "read:follows",
    **dict.fromkeys(["hashtag", "hashtag:local"], "read:statuses"),
    **{
        f"public{where}{media}": "read:statuses"
        for where in ("", ":local", ":remote")
        for media in ("", ":media")
    },
}
PUBLIC = "public"


def tag_subject(name: str) -> Hashable:
    return "tag", name


class Stream(NamedTuple):
    name: str
    argument: str = ""
    """A list's id, or a hashtag as the client spelled it."""

    @property
    def label(self) -> tuple[str, ...]:
        return (self.name, self.argument) if self.argument else (self.name,)

    @property
    def feed(self) -> "Stream":
        """The same for all the streams that have the same rules."""
        if self.subject is None:
            return self
        return Stream("public:media" if self.name.endswith(":media") else "public")

    @property
    def is_from_follows(self) -> bool:
        return self.name in ("user", "mutuals", "list")

    @property
    def subject(self) -> Hashable:
        """Of one that carries the posts of anyone."""
        if self.name.startswith("hashtag"):
            return tag_subject(tag_name(self.argument.removeprefix("#")))
        return PUBLIC if self.name.startswith("public") and "remote" not in self.name else None

    @property
    def filters(self) -> Rule:
        return feeds.HOME_FILTERS if self.is_from_follows else feeds.PUBLIC_FILTERS

    def rules(self, reader_id: int, *, has_lost_images: bool) -> Sequence[Rule]:
        """Raises `NotFound` once its list is deleted."""
        if self.name == "list":
            return feeds.list_rules(own_list(reader_id, int(self.argument)))
        if self.is_from_follows:
            return feeds.mutuals_rules() if self.name == "mutuals" else feeds.home_rules()
        only_media = self.name.endswith(":media") and not has_lost_images
        return feeds.open_rules(feeds.FeedFilter(only_media=only_media))

    def page(self, reader_id: int, cursor: Cursor) -> Page[LoadedPost]:
        """Of its feed. Raises `NotFound`."""
        match self.name:
            case "user":
                return feeds.home_feed(reader_id, cursor)
            case "mutuals":
                return feeds.mutuals_feed(reader_id, cursor)
            case "list":
                return feeds.list_feed(own_list(reader_id, int(self.argument)), cursor)
            case "public":
                return feeds.public_feed(reader_id, cursor)
            case "hashtag":
                return feeds.tag_feed(reader_id, self.argument, cursor)
        raise NotFound(_("There is no such feed."))


def stream_of(given: Mapping[str, Any]) -> Stream:
    """From what `StreamParameters` validated. Raises `Refused`."""
    if (name := given.get("stream", "")) not in SCOPES:
        raise Refused(_("There is no such stream."), parameter="stream")
    if name == "list":
        if "list" not in given:
            raise Refused(_("Give the id of a list."), parameter="list")
        return Stream(name, str(given["list"]))
    if name.startswith("hashtag"):
        if not given.get("tag"):
            raise Refused(_("Give a hashtag."), parameter="tag")
        return Stream(name, given["tag"])
    if name.startswith("public") and given["only_media"]:
        return Stream(f"{name.removesuffix(':media')}:media")
    return Stream(name)
