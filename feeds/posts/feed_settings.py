"""What a reader has chosen for their feeds. It is one cached value, which comes with the posts."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

import msgspec
from django.utils import timezone

from core.cache.values import CachedValues, Fetched
from core.db import sql
from feeds.posts import words

T = TypeVar("T")


class CachedKeyword(msgspec.Struct, frozen=True, array_like=True):
    id: int
    text: str
    is_whole_word: bool
    plain: str


class CachedFilter(msgspec.Struct, frozen=True):
    id: int
    title: str
    contexts: list[str]
    action: str
    expires_at: datetime | None
    keywords: list[CachedKeyword]
    entry_ids: dict[int, int]
    """For each post that it catches by id, the id of that entry."""

    @property
    def has_ended(self) -> bool:
        """So a timed one ends with no write."""
        return self.expires_at is not None and self.expires_at <= timezone.now()


class FeedSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    filters: tuple[CachedFilter, ...] = ()
    indexes_by_keyword: dict[str, list[int]] = {}
    """For each plain keyword, where in `filters` it is. So a post is not tried on each filter."""
    indexes_by_post: dict[int, list[int]] = {}
    followed_tags: frozenset[str] = frozenset()
    exclusive_ids: frozenset[int] = frozenset()
    """The members of the reader's exclusive lists."""


class Catch(NamedTuple):
    """A filter, and by what it has caught a post."""

    filter: CachedFilter
    keywords: list[str]
    post_ids: list[int]


NO_SETTINGS = FeedSettings()

# One statement, since a cold page of any feed waits for it.
_LOAD = """
    SELECT id, (
        SELECT jsonb_agg(own ORDER BY id) FROM (
            SELECT id, title, contexts, action, expires_at, ARRAY(
                SELECT jsonb_build_array(id, text, is_whole_word) FROM filter_keyword
                WHERE filter_id = post_filter.id ORDER BY id
            ) AS keywords, (
                SELECT coalesce(jsonb_object_agg(post_id, id), '{}') FROM filtered_post
                WHERE filter_id = post_filter.id
            ) AS entry_ids
            FROM post_filter WHERE account_id = account.id
        ) AS own
    ), ARRAY(SELECT name::text FROM followed_tag WHERE account_id = account.id), ARRAY(
        SELECT account_id FROM list_member WHERE follow_list_id = ANY(ARRAY(
            SELECT id FROM follow_list WHERE owner_id = account.id AND is_exclusive
        ))
    ) FROM account WHERE id = ANY((SELECT %s::bigint[])::bigint[]) AND state <> 'deleted'
"""


def _load(ids: Sequence[int]) -> dict[int, FeedSettings]:
    found = {}
    for id, filters, tags, member_ids in sql.prepared(_LOAD, [sql.id_array(ids)]):
        for keyword in (keyword for each in filters or () for keyword in each["keywords"]):
            keyword.append(words.plain(keyword[1]))
        own = msgspec.convert(filters or (), tuple[CachedFilter, ...], str_keys=True)
        found[id] = FeedSettings(
            own,
            _indexes([keyword.plain for keyword in each.keywords] for each in own),
            _indexes(each.entry_ids for each in own),
            frozenset(tags),
            frozenset(member_ids),
        )
    return found


def _indexes(groups: Iterable[Iterable[T]]) -> dict[T, list[int]]:
    """For each member, the indexes of the groups that have it."""
    found: dict[T, list[int]] = {}
    for index, group in enumerate(groups):
        for member in group:
            found.setdefault(member, []).append(index)
    return found


FEED_SETTINGS = CachedValues(
    "feed_settings", id_type=int, shape=FeedSettings, load=_load, kept_decoded=8
)


def settings_of(reader_id: int | None, fetched: Fetched | None = None) -> FeedSettings:
    if not reader_id:
        return NO_SETTINGS
    return FEED_SETTINGS.get_many([reader_id], fetched).get(reader_id, NO_SETTINGS)
