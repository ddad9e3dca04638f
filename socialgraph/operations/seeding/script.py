"""The demo's people and posts, as its two TOML files give them."""

from datetime import timedelta
from pathlib import Path

import msgspec

from accounts.models import Visibility
from feeds.models import ReplyPolicy
from socialgraph.operations.seeding.drawing.portraits import Look

ADMIN, MEMBER = "ada", "ben"
UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}


class Person(msgspec.Struct, forbid_unknown_fields=True):
    display_name: str
    bio: str
    look: Look
    header: str = ""
    fields: list[list[str]] = []
    followed_tags: list[str] = []
    filters: dict[str, list[str]] = {}


class Group(msgspec.Struct, forbid_unknown_fields=True):
    display_name: str
    bio: str
    picture: str
    owner: str
    members: list[str]
    locked: bool = False


class Cast(msgspec.Struct, forbid_unknown_fields=True):
    people: dict[str, Person]
    groups: dict[str, Group]
    new_to_ada: list[str]
    given_names: list[str]
    family_names: list[str]

    @property
    def crowd(self) -> dict[str, str]:
        """The display names of those who only read, by username."""
        names = (f"{given} {family}" for given in self.given_names for family in self.family_names)
        return {name.replace(" ", "_").lower(): name for name in names}


class Card(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    description: str
    picture: str


class ScriptedPost(msgspec.Struct, forbid_unknown_fields=True):
    age: str
    """Such as "2d 8h 40m"."""
    by: str
    key: str = ""
    to: str = ""
    group: str = ""
    repost: str = ""
    visibility: str = Visibility.PUBLIC
    language: str = ""
    warning: str = ""
    text: str = ""
    likes: int | None = None
    pictures: dict[str, str] = {}
    """Their descriptions, by name."""
    quote: str = ""
    poll: list[str] = []
    card: Card | None = None
    reply_policy: str = ReplyPolicy.EVERYONE
    edit: str = ""
    """What it says after an edit."""
    is_pinned: bool = False
    is_muted: bool = False
    """Whether its author has muted its thread."""
    is_scheduled: bool = False
    """Then `age` is how long until it is due."""

    @property
    def elapsed(self) -> timedelta:
        return sum((int(part[:-1]) * UNITS[part[-1]] for part in self.age.split()), timedelta())


def read_cast() -> Cast:
    return msgspec.toml.decode(_contents("demo.toml"), type=Cast)


def read_posts() -> list[ScriptedPost]:
    tables = msgspec.toml.decode(_contents("demo_posts.toml"), type=dict[str, list[ScriptedPost]])
    return tables["posts"]


def _contents(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()
