"""The candidates of a home feed: the pull list, then the inbox, then hot accounts, then SQL.

The posts of followed hashtags are in no inbox, and always come from SQL.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from core.cache import sets
from core.cache.values import fetch
from core.db.paging import Window
from feeds.posts.feed_settings import FEED_SETTINGS, FeedSettings, settings_of
from feeds.timelines.history import Flood, post_ids_by, post_ids_tagged
from feeds.timelines.home import pull_list
from feeds.timelines.home.hot_posts import RECENT, HotAuthors
from feeds.timelines.home.inboxes import Inbox, InboxSlice
from follows.index.sets import Following
from follows.relations.selectors import unmuted_followee_ids


def heard_in_home(reader_id: int, settings: FeedSettings) -> list[int]:
    """The reader's follows, less those whose posts would only use up a page's budget."""
    return [id for id in unmuted_followee_ids(reader_id) if id not in settings.exclusive_ids]


class HomeCandidates:
    """Gives the post ids in a window of one reader's home. It serves the rounds of one page."""

    def __init__(self, reader_id: int) -> None:
        self.reader_id, self.floods = reader_id, set[Flood]()
        fetched = fetch({pull_list.PULL_LIST: [pull_list.SCOPE], FEED_SETTINGS: [reader_id]})
        # Before the inbox: a post that has left the pull list is in the inbox by then.
        self._waiting, self.settings = pull_list.read(fetched), settings_of(reader_id, fetched)

    def __call__(self, window: Window) -> list[int]:
        ids = self._by_follows(window := self._waiting.capped(window))
        if not (tags := self.settings.followed_tags):
            return ids
        if len(ids) == window.size:  # Nothing beyond the last of them can be in the window.
            window = window.until(ids[-1])
        return window.of_ids([*ids, *post_ids_tagged(tags, window)])

    def _by_follows(self, window: Window) -> list[int]:
        if self.floods:
            return post_ids_by(self._author_ids, window, floods=self.floods)
        cached = None if self._waiting.is_overlong else self._from_cache(window)
        reaches_below = cached is None or window.above + 1 < cached.floor
        if cached is None or (reaches_below and window.ascending):
            return post_ids_by(self._author_ids, window)
        ids = window.of_ids(cached.post_ids)
        if reaches_below and len(ids) < window.size:
            rest = replace(
                window, below=min(window.below, cached.floor), size=window.size - len(ids)
            )
            ids += post_ids_by(self._author_ids, rest)
        return ids

    @cached_property
    def _author_ids(self) -> list[int]:
        return [self.reader_id, *heard_in_home(self.reader_id, self.settings)]

    def _from_cache(self, window: Window) -> InboxSlice | None:
        """All that Redis has of the window, and the id from which that is complete."""
        waiting = self._waiting
        inbox = Inbox(self.reader_id).read(window)
        hot_author_ids = sets.common(Following(self.reader_id), HotAuthors())
        unpushed = self._by_followed(waiting.authors_by_post)
        if inbox is None or hot_author_ids is None or unpushed is None:
            return None
        recent = RECENT.get_many(map(int, hot_author_ids)).values()
        ids = [*inbox.post_ids, *unpushed, *(id for newest in recent for id in newest)]
        floor = max([inbox.floor, *(newest[-1] for newest in recent)])
        return InboxSlice([id for id in ids if floor <= id <= waiting.newest_id], floor)

    def _by_followed(self, authors_by_post: Mapping[int, int]) -> list[int] | None:
        """Those of these posts that are by the reader, or by an account that the reader follows."""
        others = set(authors_by_post.values()) - {self.reader_id}
        if (followed := sets.among(Following(self.reader_id), others)) is None:
            return None
        author_ids = {self.reader_id, *followed}
        return [id for id, author_id in authors_by_post.items() if author_id in author_ids]
