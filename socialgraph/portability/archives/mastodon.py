"""Mastodon's archive: ActivityPub's JSON, in which a post's text is HTML."""

from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from msgspec import Struct, field

from accounts.models import Visibility
from socialgraph.portability.archives import entries
from socialgraph.portability.archives.container import OUTBOX, Container
from socialgraph.portability.archives.documents import converted, parts_of
from socialgraph.portability.archives.entries import Entry, Moment, Name, Text

ACTOR, BOOKMARKS = "actor.json", "bookmarks.json"
ITEMS = ["orderedItems.item"]
EVERYONE = {"https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"}
MEDIA = "media_attachments/"
LINE_ENDS = {"p": "\n\n", "li": "\n", "blockquote": "\n", "pre": "\n"}


class Attached(Struct, rename="camel"):
    type: Name = ""
    url: Name = ""
    name: Text | None = None
    value: Text = ""
    focal_point: tuple[float, float] | None = None


class Actor(Struct, rename="camel"):
    preferred_username: Name
    followers: Name
    name: Text | None = None
    summary: Text | None = None
    manually_approves_followers: bool = False
    discoverable: bool | None = None
    attachment: list[Attached] = []
    icon: Attached = field(default_factory=Attached)
    image: Attached = field(default_factory=Attached)


class Note(Struct, rename="camel"):
    id: Name
    published: Moment
    to: list[Name]
    cc: list[Name] = []
    updated: Moment | None = None
    content: Text | None = None
    content_map: dict[Name, Any] = {}
    summary: Text | None = None
    sensitive: bool = False
    in_reply_to: Name | None = None
    local_only: bool = False
    attachment: list[Attached] = []
    one_of: list[Attached] = []
    any_of: list[Attached] = []


class Activity(Struct):
    id: Name
    type: Name
    published: Moment
    object: Name | Note
    to: list[Name] = []
    cc: list[Name] = []
    local_only = False


def read(archive: Container) -> Iterator[tuple[str, Entry]]:
    """Each entry with its kind. Follows, blocks and lists are in Mastodon's CSV files instead."""
    for _path, value in parts_of(archive.open(ACTOR), ACTOR, [""]):
        yield entries.PROFILE, _profile(actor := converted(value, Actor, ACTOR))
    for number, (_path, value) in enumerate(parts_of(archive.open(OUTBOX), OUTBOX, ITEMS), 1):
        activity = converted(value, Activity, f"{OUTBOX}, {number}")
        if activity.type == "Create" and isinstance(activity.object, Note):
            yield "posts", _post(activity.object, actor)
        else:
            yield "posts", _boost(activity, actor)
    if archive.size_of(BOOKMARKS):
        for _path, value in parts_of(archive.open(BOOKMARKS), BOOKMARKS, ITEMS):
            yield "bookmarks", converted({"post_id": value}, entries.Bookmark, BOOKMARKS)


def _profile(actor: Actor) -> entries.Profile:
    fields = [each for each in actor.attachment if each.type == "PropertyValue"]
    return entries.Profile(
        actor.preferred_username,
        display_name=actor.name or "",
        bio=as_text(actor.summary or ""),
        profile_fields=[(each.name or "", as_text(each.value)) for each in fields],
        avatar_file=actor.icon.url,
        header_file=actor.image.url,
        locked=actor.manually_approves_followers,
        discoverable=actor.discoverable is not False,
    )


def _post(note: Note, actor: Actor) -> entries.Post:
    options = [each.name or "" for each in note.one_of + note.any_of]
    return entries.Post(
        note.id,
        note.published,
        _visibility(note, actor),
        edited_at=note.updated,
        text=as_text(note.content or ""),
        poll=entries.Poll(options[:100]) if options else None,
        warning=note.summary or "",
        sensitive=note.sensitive,
        language=next(iter(note.content_map), ""),
        parent_id=note.in_reply_to,
        images=[_image(each) for each in note.attachment[:100] if each.type != "Link"],
    )


def _boost(activity: Activity, actor: Actor) -> entries.Post:
    id = activity.object if isinstance(activity.object, str) else activity.object.id
    return entries.Post(
        activity.id, activity.published, _visibility(activity, actor), original_id=id
    )


def _visibility(note: Note | Activity, actor: Actor) -> str:
    """Whatever is not known to be wider is taken as a message."""
    if EVERYONE.isdisjoint([*note.to, *note.cc]):
        return Visibility.FOLLOWERS.value if actor.followers in note.to else "direct"
    if note.local_only:  # Of Mastodon's forks: for that site's own people.
        return Visibility.FOLLOWERS.value
    return (Visibility.UNLISTED if EVERYONE.isdisjoint(note.to) else Visibility.PUBLIC).value


def _image(attached: Attached) -> entries.Attachment:
    """Its address keeps the old site's prefix, and the file in the archive has none."""
    point = attached.focal_point
    focus = point if point and all(-1 <= each <= 1 for each in point) else None
    return entries.Attachment(MEDIA + attached.url.rpartition(MEDIA)[2], attached.name or "", focus)


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._host = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        if tag == "br":
            self.pieces.append("\n")
        elif tag == "a" and "mention" in classes and "hashtag" not in classes:
            self._host = (
                "".join((dict(attrs).get("href") or "").split("/")[2:3]) or "unknown.invalid"
            )

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and self._host:
            # With its host, so that it means nobody who has that name here.
            self.pieces.append("" if "@" in "".join(self.pieces[-1:])[1:] else f"@{self._host}")
            self._host = ""
        elif tag in LINE_ENDS:
            self.pieces.append(LINE_ENDS[tag])

    def handle_data(self, data: str) -> None:
        self.pieces.append(data)


def as_text(html: str) -> str:
    parser = _Text()
    parser.feed(html)
    parser.close()
    return "".join(parser.pieces).strip("\n")
