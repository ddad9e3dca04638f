"""The second stage of a read: posts and their accounts, from the cache, in batches."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import msgspec

from accounts.models import Visibility
from accounts.profiles.cache import Account
from core.cache.values import fetch
from feeds.posts.cache import POSTS, CachedPost, Card
from feeds.posts.feed_settings import (
    FEED_SETTINGS,
    NO_SETTINGS,
    CachedFilter,
    Catch,
    FeedSettings,
    settings_of,
)
from feeds.posts.selectors.polls import LoadedPoll
from follows.relations.selectors import Relationship, relationships_by_id, relationships_of_each

# A quote is shown, and of a quote in that, whether it could be.
QUOTE_DEPTH = 2
_TOPICS, _MUTUALS = Visibility.TOPICS.value, Visibility.MUTUALS.value


class LoadedPost(msgspec.Struct, frozen=True):
    """A post, a reply or a repost, with the viewer's relationship to each account in it."""

    viewer_id: int | None
    row: CachedPost
    relationship: Relationship
    """With its author."""
    parent_relationship: Relationship | None = None
    """With the author of the post that it replies to."""
    mentions: Mapping[str, Account] = {}
    original: "LoadedPost | None" = None
    """What a repost repeats."""
    quoted: "LoadedPost | None" = None
    """What it quotes, which nobody has judged: show it through `quote_in`."""
    settings: FeedSettings = NO_SETTINGS
    """The viewer's."""
    topics: tuple[Relationship, ...] = ()
    """With each of its topics that the viewer may know of."""
    # A list's rule fills these two in.
    catches: list[Catch] | None = None
    folded_by: tuple[CachedFilter, ...] = ()
    """Those of the filters that have caught it which hold in that list."""
    # Only the last stage fills these in.
    poll: LoadedPoll | None = None
    card: Card | None = None
    muted: bool = False
    liked: bool = False
    reposted: bool = False
    bookmarked: bool = False

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def author(self) -> Account:
        return self.relationship.account

    @property
    def address(self) -> str:
        return f"/@{self.relationship.account.username}/{self.row.id}"

    @property
    def is_for_topics(self) -> bool:
        """Whether it is only for its topics' followers: as written, or since one was locked."""
        row = self.row
        if not row.topic_ids or row.visibility == _TOPICS:
            return row.visibility == _TOPICS
        # None can be sent to a topic, so it has these from a parent that was for their followers.
        if row.visibility == _MUTUALS and row.topic_ids != (row.author_id,):
            return True
        return sum(not each.account.locked for each in self.topics) < len(row.topic_ids)

    @property
    def is_open(self) -> bool:
        """Whether any member may read and repost it."""
        return self.row.is_open and not self.is_for_topics

    @property
    def audience(self) -> str:
        """Its visibility as it now works: locking a topic closes what was written in the open."""
        row = self.row
        return _TOPICS if row.topic_ids and row.is_open and self.is_for_topics else row.visibility

    @property
    def original_or_self(self) -> "LoadedPost":
        return self.original or self


Posts = dict[int, LoadedPost]
"""By id."""


def load_posts(viewer_id: int | None, post_ids: Collection[int]) -> Posts:
    """Those of these posts that exist, whether or not the viewer may see them."""
    if not post_ids:
        return {}
    fetched = fetch({POSTS: post_ids, FEED_SETTINGS: [viewer_id] if viewer_id else []})
    rows = _with_targets({id: row for id, row in POSTS.get_many(post_ids, fetched).items() if row})
    # After the posts: a relationship read earlier could admit a post written since it ended.
    people = relationships_by_id(viewer_id, _account_ids(rows.values()), with_suspended=True)
    joiner = _Joiner(viewer_id, settings_of(viewer_id, fetched), rows, people)
    return {id: post for id in post_ids if (post := joiner.post(id))}


def load_for_each(viewer_ids: Collection[int], row: CachedPost) -> dict[int, Posts]:
    """As `load_posts`, the other way round: one post, for each of many viewers."""
    rows, settings = _with_targets({row.id: row}), FEED_SETTINGS.get_many(viewer_ids)
    joiners = (
        _Joiner(id, settings.get(id, NO_SETTINGS), rows, people)
        for id, people in relationships_of_each(viewer_ids, _account_ids(rows.values())).items()
    )
    return {
        each.viewer_id or 0: {row.id: post} if (post := each.post(row.id)) else {}
        for each in joiners
    }


def _with_targets(rows: dict[int, CachedPost]) -> dict[int, CachedPost]:
    """With what these repost and quote, and so on."""
    last = rows
    for _step in range(1 + QUOTE_DEPTH):
        ids = {id for row in last.values() if (id := row.original_id or row.quoted_id)}
        if not (wanted := ids - rows.keys()):
            break
        last = {id: row for id, row in POSTS.get_many(wanted).items() if row}
        rows = rows | last
    return rows


class _Joiner(NamedTuple):
    """All that was loaded for one viewer."""

    viewer_id: int | None
    settings: FeedSettings
    rows: Mapping[int, CachedPost]
    people: Mapping[int, Relationship]

    def post(self, id: int, depth: int = QUOTE_DEPTH) -> LoadedPost | None:
        viewer_id, settings, rows, people = self
        row = rows.get(id)
        if row is None or (author := people.get(row.author_id)) is None:
            return None
        original = self.post(row.original_id) if row.original_id else None
        if row.original_id and original is None:
            return None
        mentions = {name: people[id].account for name, id in row.mentions.items() if id in people}
        parent = people.get(row.parent_author_id or 0)
        quoted = self.post(row.quoted_id, depth - 1) if row.quoted_id and depth else None
        topics = tuple(people[id] for id in row.topic_ids if id in people) if row.topic_ids else ()
        return LoadedPost(
            viewer_id, row, author, parent, mentions, original, quoted, settings, topics
        )


def _account_ids(rows: Collection[CachedPost]) -> set[int]:
    return {
        *[row.author_id for row in rows],
        *[row.parent_author_id for row in rows if row.parent_author_id],
        *[id for row in rows if row.mentions for id in row.mentions.values()],
        *[id for row in rows for id in row.topic_ids],
    }
