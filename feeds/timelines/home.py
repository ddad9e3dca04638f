"""The candidates of a home feed: the pull list, then the inbox, then hot accounts, then SQL."""

from dataclasses import replace
from functools import cached_property

from feeds.timelines import pull_list
from feeds.timelines.history import post_ids_by
from feeds.timelines.hot_posts import RECENT, HotAuthors
from feeds.timelines.inboxes import Inbox, Stretch
from follows.index.sets import Following
from follows.restrictions.selectors import unmuted_followee_ids
from socialgraph.core.cache import client, sets
from socialgraph.core.paging import Window

# The hot accounts that the reader follows or is, and which of the arguments the reader follows.
_PULLED_AUTHORS = sets.Query("""
    local hot = redis.call('ZINTER', 2, KEYS[1], KEYS[2])
    if redis.call('ZSCORE', KEYS[2], ARGV[1]) then hot[#hot + 1] = ARGV[1] end
    return {hot, redis.call('ZMSCORE', KEYS[1], unpack(ARGV))}
""")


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
        # The pull list first: a post that has left it by now is in the inbox that is read next.
        if (pulled := pull_list.read()) is None:
            return None
        shown = replace(window, below=min(window.below, pulled.newest_id + 1))
        unpushed = pulled.authors_by_post
        if (found := self._inbox_and_authors(shown, set(unpushed.values()))) is None:
            return None
        inbox, hot_ids, followed = found
        recent = RECENT.get_many(hot_ids).values()
        ids = [
            *inbox.post_ids,
            *(id for id, author_id in unpushed.items() if author_id in followed),
            *(id for newest in recent for id in newest),
        ]
        floor = max([inbox.floor, *(newest[-1] for newest in recent)])
        return Stretch([id for id in ids if floor <= id <= pulled.newest_id], floor)

    def _inbox_and_authors(
        self, window: Window, author_ids: set[int]
    ) -> tuple[Stretch, list[int], set[int]] | None:
        """With the hot accounts that the reader follows or is, and which of these authors."""
        inbox, following = Inbox(self.reader_id), Following(self.reader_id)
        asked = [self.reader_id, *author_ids]
        if client.is_cluster():
            [held], authors = sets.query_all(inbox.reading(window)), _in_steps(following, asked)
        else:
            together = sets.Asked(_PULLED_AUTHORS, [following, HotAuthors()], asked)
            held, authors = sets.query_all(inbox.reading(window), together)
        if held is None or authors is None:
            return None
        hot_ids, scores = authors
        followed = {id for id, score in zip(asked, scores, strict=True) if score}
        return Stretch.of(held), list(map(int, hot_ids)), followed | {self.reader_id}


def _in_steps(following: Following, asked: list[int]) -> tuple[set[bytes], list[bool]] | None:
    """As `_PULLED_AUTHORS`, for a cluster, where its two sets lie apart."""
    names = [b"%d" % id for id in asked]
    hot, own = sets.common(following, HotAuthors()), sets.among(HotAuthors(), names[:1])
    followed = sets.among(following, names)
    if hot is None or own is None or followed is None:
        return None
    return hot | own, [name in followed for name in names]
