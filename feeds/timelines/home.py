"""The candidates of a home feed: the pull list, then the inbox, then hot accounts, then SQL."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from feeds.timelines import pull_list
from feeds.timelines.history import post_ids_by
from feeds.timelines.hot_posts import RECENT, HotAuthors
from feeds.timelines.inboxes import Inbox, Stretch
from feeds.timelines.pull_list import PULL_LIST, PullList
from follows.index.sets import Following
from follows.restrictions.selectors import unmuted_followee_ids
from socialgraph.core.cache import client, sets
from socialgraph.core.paging import Window

# The hot accounts that the reader follows or is.
_HOT_AUTHORS = sets.Query("""
    local hot = redis.call('ZINTER', 2, KEYS[1], KEYS[2])
    if redis.call('ZSCORE', KEYS[2], ARGV[1]) then hot[#hot + 1] = ARGV[1] end
    return hot
""")


class Sources(NamedTuple):
    """Read in this order: a post that has left the pull list is in the inbox that is read next."""

    pulled: PullList
    inbox: Stretch
    hot_authors: Iterable[bytes]


class HomeCandidates:
    """For the rounds of one page."""

    def __init__(self, reader_id: int) -> None:
        self.reader_id = reader_id

    def __call__(self, window: Window) -> list[int]:
        cached = self._from_cache(window)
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
        """Without the muted, whose posts could otherwise use up a page's budget."""
        return [self.reader_id, *unmuted_followee_ids(self.reader_id)]

    def _from_cache(self, window: Window) -> Stretch | None:
        """All that Redis has of the window, and the id from which that is complete."""
        sources = self._at_once(window) or self._in_turn(window)
        if sources is None or sources.pulled.is_overlong:
            return None
        pulled, inbox, hot_authors = sources
        if (unpushed := self._by_followed(pulled.authors_by_post)) is None:
            return None
        recent = RECENT.get_many(map(int, hot_authors)).values()
        ids = [*inbox.post_ids, *unpushed, *(id for newest in recent for id in newest)]
        floor = max([inbox.floor, *(newest[-1] for newest in recent)])
        return Stretch([id for id in ids if floor <= id <= pulled.newest_id], floor)

    def _at_once(self, window: Window) -> Sources | None:
        """In one round trip, if the pull list is cached and the inbox holds nothing newer."""
        if client.may_be_cluster():
            return None
        peek = PULL_LIST.peeking(pull_list.SCOPE)
        listed, held, hot = sets.query_all(*self._readings(window), ahead=[peek])
        if listed is None or held is None or hot is None:
            return None
        pulled, inbox = PULL_LIST.decoded(pull_list.SCOPE, listed), Stretch.of(held)
        if pulled is None or max(inbox.post_ids, default=0) > pulled.newest_id:
            return None
        return Sources(pulled, inbox, hot)

    def _in_turn(self, window: Window) -> Sources | None:
        if (pulled := pull_list.read()) is None:
            return None
        shown = replace(window, below=min(window.below, pulled.newest_id + 1))
        inbox, authors = self._readings(shown)
        if client.may_be_cluster():
            [held], hot = sets.query_all(inbox), _hot_authors_in_steps(self.reader_id)
        else:
            held, hot = sets.query_all(inbox, authors)
        return None if held is None or hot is None else Sources(pulled, Stretch.of(held), hot)

    def _readings(self, window: Window) -> tuple[sets.Asked, sets.Asked]:
        id = self.reader_id
        return Inbox(id).reading(window), sets.Asked(
            _HOT_AUTHORS, [Following(id), HotAuthors()], [id]
        )

    def _by_followed(self, authors_by_post: Mapping[int, int]) -> list[int] | None:
        """Those of these posts that are by the reader, or by an account that the reader follows."""
        others = [b"%d" % id for id in set(authors_by_post.values()) - {self.reader_id}]
        if (followed := sets.among(Following(self.reader_id), others)) is None:
            return None
        author_ids = {self.reader_id, *map(int, followed)}
        return [id for id, author_id in authors_by_post.items() if author_id in author_ids]


def _hot_authors_in_steps(reader_id: int) -> set[bytes] | None:
    """As `_HOT_AUTHORS`, for a cluster, where its two sets lie apart."""
    followed = sets.common(Following(reader_id), HotAuthors())
    own = sets.among(HotAuthors(), [b"%d" % reader_id])
    return None if followed is None or own is None else followed | own
