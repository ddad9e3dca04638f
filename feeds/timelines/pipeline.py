"""The one way in which a feed is read: candidate ids, then the posts, then the rules."""

from collections.abc import Callable, Iterable, Mapping

from feeds.posts.marks import mark
from feeds.posts.selectors import Entry, visible_entries
from feeds.timelines.rules import Rule, is_repeat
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

    def admit(post_ids: list[int]) -> dict[int, Entry]:
        visible = visible_entries(viewer_id, post_ids)
        passed = {id: entry for id, entry in visible.items() if rule(entry)}
        entries, rival_ids = mark(viewer_id, passed, rivals=repeats_under is not None)
        if repeats_under is None:
            return entries
        rivals = [
            *visible.values(),
            *visible_entries(viewer_id, rival_ids - visible.keys()).values(),
        ]
        return {id: e for id, e in entries.items() if not is_repeat(e, rivals, repeats_under)}

    return fill_page(cursor, candidates, admit)


def by_own_id(post_ids: Callable[[Window], Iterable[int]]) -> Candidates:
    """For a feed whose cursors are its entries' ids."""
    return lambda window: {id: id for id in post_ids(window)}
