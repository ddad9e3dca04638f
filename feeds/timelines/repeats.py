"""A repost is left out when its post, or another repost of it, passed the rules the week before."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from feeds.posts.cache import CachedPost
from feeds.posts.marks import REPEAT_WINDOW
from feeds.posts.selectors import Entry, visible_entries
from feeds.timelines.rules import Rule


class Repeats:
    """For the rounds of one page. It remembers what passed, so that no rival is loaded twice."""

    def __init__(self, viewer_id: int | None, rule: Rule) -> None:
        self.viewer_id, self.rule = viewer_id, rule
        self._judged: set[int] = set()
        self._passed: defaultdict[int, list[CachedPost]] = defaultdict(list)

    def learn(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            for each in (entry, entry.shown):
                if each.post.id not in self._judged and self.rule(each):
                    self._passed[entry.shown.post.id].append(each.post)
                self._judged.add(each.post.id)

    def is_repeat(self, entry: Entry) -> bool:
        """As far as is known."""
        post = entry.post
        return post.original_id is not None and any(
            earlier.id < post.id and post.created_at - earlier.created_at <= REPEAT_WINDOW
            for earlier in self._passed.get(post.original_id, ())
        )

    def consult(self, reposts: list[Entry], rival_ids: Mapping[int, list[int]]) -> None:
        """Load each repost's rivals, nearest first and more each time, until one of them passes."""
        depth = 1
        while wanted := {
            id for repost in reposts for id in self._unjudged(repost, rival_ids)[-depth:]
        }:
            self.learn(visible_entries(self.viewer_id, wanted).values())
            self._judged |= wanted
            reposts = [repost for repost in reposts if not self.is_repeat(repost)]
            depth *= 4

    def _unjudged(self, repost: Entry, rival_ids: Mapping[int, list[int]]) -> list[int]:
        ids = rival_ids.get(repost.shown.post.id, [])
        return sorted(id for id in ids if id < repost.post.id and id not in self._judged)
