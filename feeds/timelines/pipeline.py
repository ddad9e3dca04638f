"""The one way in which a feed is read: candidate ids, then the posts, then the rules."""

from collections.abc import Callable, Iterable, Mapping

from feeds.posts.marks import mark
from feeds.posts.selectors import Entry, visible_entries
from feeds.timelines.repeats import Repeats
from feeds.timelines.rules import Rule
from socialgraph.core.paging import Cursor, Page, Window, fill_page

Candidates = Callable[[Window], Mapping[int, int]]


def read_feed(
    viewer_id: int | None,
    cursor: Cursor,
    candidates: Candidates,
    rule: Rule = lambda entry: True,
    *,
    repeats_under: Rule | None = None,
) -> Page[Entry]:
    """With `repeats_under`, a repost is left out if that rule lately let the same post in."""
    repeats = Repeats(viewer_id, repeats_under) if repeats_under else None

    def admit(post_ids: list[int]) -> dict[int, Entry]:
        visible = visible_entries(viewer_id, post_ids)
        passed = {id: entry for id, entry in visible.items() if rule(entry)}
        reposts = [entry for entry in visible.values() if entry.original]
        if repeats is None or not reposts:
            return mark(viewer_id, passed).entries
        repeats.learn(reposts)
        passed = {id: entry for id, entry in passed.items() if not repeats.is_repeat(entry)}
        in_doubt = [entry for entry in passed.values() if entry.original]
        entries, rival_ids = mark(viewer_id, passed, rivals_of=in_doubt)
        repeats.consult(in_doubt, rival_ids)
        return {id: entry for id, entry in entries.items() if not repeats.is_repeat(entry)}

    return fill_page(cursor, candidates, admit)


def by_own_id(post_ids: Callable[[Window], Iterable[int]]) -> Candidates:
    """For a feed whose cursors are its entries' ids."""
    return lambda window: {id: id for id in post_ids(window)}
