from calendar import timegm
from typing import Annotated, Self

from msgspec import UNSET, UnsetType

from core.api.entities import Entity, Url, about
from core.api.origins import Origin
from core.text.markup import tag_address
from feeds.tags.selectors import LoadedTag


class TagDayEntity(Entity):
    """A hashtag's use on one day."""

    day: Annotated[str, about("Its midnight, UTC, in seconds since 1970.")]
    uses: Annotated[str, about("How many posts had it, as a string.")]
    accounts: Annotated[str, about("How many people used it, as a string.")]


class TagEntity(Entity):
    """A hashtag."""

    id: Annotated[str, about("The same as `name`.")]
    name: Annotated[str, about("In lower case, without the `#`.")]
    url: Annotated[Url, about("The page of its feed.")]
    history: Annotated[
        list[TagDayEntity], about("Seven days, today first. Counted every ten minutes.")
    ]
    following: Annotated[bool | UnsetType, about("Whether I follow it. Left out for a visitor.")]

    @classmethod
    def of(cls, tag: LoadedTag, origin: Origin) -> Self:
        history = [
            TagDayEntity(str(timegm(day.timetuple())), str(posts), str(people))
            for day, posts, people in tag.days
        ]
        following = UNSET if tag.is_followed is None else tag.is_followed
        return cls(tag.name, tag.name, origin + tag_address(tag.name), history, following)
