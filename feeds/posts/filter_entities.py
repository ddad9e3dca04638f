"""Mastodon's Filter, which a status carries when it is caught."""

from typing import Annotated, Self

from core.api.entities import Entity, Timestamp, about
from core.text.times import timestamp
from feeds.models import Filter, FilterContext
from feeds.posts.feed_settings import CachedFilter, CachedKeyword, Catch


class FilterKeywordEntity(Entity):
    """A word or phrase in a filter."""

    id: Annotated[str, about("Also its id in `/api/v1/filters`.")]
    keyword: Annotated[str, about("What it catches, whatever the letter case or accents.")]
    whole_word: Annotated[bool, about("Whether it catches nothing inside a longer word.")]

    @classmethod
    def of(cls, keyword: CachedKeyword) -> Self:
        return cls(str(keyword.id), keyword.text, keyword.is_whole_word)


class FilterStatusEntity(Entity):
    """A single post in a filter."""

    id: Annotated[str, about("This entry's id, by which it is removed.")]
    status_id: Annotated[str, about("The post that it catches.")]


class FilterEntity(Entity):
    """A filter of mine, which hides or folds the posts that it catches."""

    id: Annotated[str, about("Its id in `/api/v2/filters`.")]
    title: Annotated[str, about("What a folded post shows instead.")]
    context: Annotated[
        list[FilterContext],
        about("Where it applies. `home` covers lists too, and `public` search."),
    ]
    expires_at: Annotated[Timestamp | None, about("When it stops. Null is never.")]
    filter_action: Annotated[
        Filter.Action,
        about("`warn` folds a post, `blur` only its media, and `hide` leaves it out."),
    ]
    keywords: Annotated[
        list[FilterKeywordEntity],
        about("Any one of them catches a post. Empty in a post's `filtered`."),
    ]
    statuses: Annotated[
        list[FilterStatusEntity],
        about("Posts caught whatever their words. Empty in a post's `filtered`."),
    ]

    @classmethod
    def of(cls, own: CachedFilter, *, with_entries: bool = True) -> Self:
        keywords, entry_ids = (own.keywords, own.entry_ids) if with_entries else ([], {})
        return cls(
            str(own.id),
            own.title,
            list(map(FilterContext, own.contexts)),
            timestamp(own.expires_at) if own.expires_at else None,
            Filter.Action(own.action),
            list(map(FilterKeywordEntity.of, keywords)),
            [FilterStatusEntity(str(id), str(post_id)) for post_id, id in entry_ids.items()],
        )


class FilterResultEntity(Entity):
    """A filter of mine that caught a post, and by what."""

    filter: Annotated[
        FilterEntity, about("It comes without keywords and statuses, as in Mastodon.")
    ]
    keyword_matches: Annotated[
        list[str] | None, about("The keywords that were found. Null if none was.")
    ]
    status_matches: Annotated[
        list[str] | None, about("The ids of its single posts that matched. Null if none did.")
    ]

    @classmethod
    def of(cls, catch: Catch) -> Self:
        own = FilterEntity.of(catch.filter, with_entries=False)
        return cls(own, catch.keywords or None, list(map(str, catch.post_ids)) or None)
