"""A thread as its page shows it: a few posts above, and about 40 replies in their branches."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from feeds.models import FilterContext
from feeds.posts.selectors.filtering import filtered, is_hidden
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import keep, read_posts
from feeds.posts.selectors.threads import ThreadRows

ANCESTORS, REPLIES = 20, 40
# A page's last branch has this many replies even so, and a link leads to the rest of any.
SHORTEST_BRANCH = 10
ROWS_READ = 400
DEEPEST = 4


class Reply(NamedTuple):
    id: int
    post: LoadedPost | None
    """`None` if it is deleted or out of sight."""
    is_deleted: bool
    depth: int
    has_more: bool
    """Whether it has replies that this page leaves out."""


class ThreadPage(NamedTuple):
    ancestors: list[LoadedPost | None]
    has_earlier: bool
    replies: list[Reply]
    next_id: int | None
    """The `after` of the next page."""


def thread_page(
    viewer_id: int | None, post_id: int, *, author_id: int | None = None, after: int = 0
) -> ThreadPage:
    """The post's direct replies above the id `after`, oldest first, each with what is below it.

    Among those on one page, the author's own come first.
    """
    rows = ThreadRows.around(
        post_id, above=ANCESTORS + 1, below=ROWS_READ, each=REPLIES + 1, after=after
    )
    above = sorted(id for id in rows.parents if id < post_id)
    children = defaultdict(list)
    for id in sorted(rows.parents):
        children[rows.parents[id]].append(id)

    branches: dict[int, dict[int, int]] = {}
    for top in children[post_id]:
        if (room := REPLIES - sum(map(len, branches.values()))) <= 0:
            break
        branches[top] = dict(islice(_branch(children, top), max(room, SHORTEST_BRANCH)))
    chosen = {id for branch in branches.values() for id in branch}
    ids = {*chosen, *above[-ANCESTORS:]} - rows.deleted
    rules = (
        keep(lambda post: not post.row.is_message),
        filtered(FilterContext.THREAD, may_hide=False),
    )
    seen = read_posts(viewer_id, ids, *rules)
    # What a filter hides stays, folded, where the thread would hang from nothing without it.
    unhidden = {id: post for id, post in seen.items() if not is_hidden(post)}
    needed = {*unhidden, *above, *_ancestors_of(unhidden, rows.parents)}
    seen = {id: post for id, post in seen.items() if id in needed}
    answered = _ancestors_of(seen, rows.parents)
    shown = seen.keys() | rows.deleted & {*above, *answered}

    def is_by_another(id: int) -> bool:
        return id not in seen or seen[id].author.id != author_id

    def has_more(id: int) -> bool:
        living = chosen.intersection(children[id]) - rows.deleted
        is_cut = not chosen.issuperset(children[id])
        if id in seen:
            return is_cut or seen[id].row.reply_count > len(living)
        # Only where the page already tells of it, or the link would give a hidden post away.
        return is_cut and (id in answered or (id in rows.deleted and rows.parents[id] in seen))

    replies = [
        Reply(id, seen.get(id), id in rows.deleted, depth, has_more(id))
        for top in sorted(branches, key=is_by_another)
        for id, depth in branches[top].items()
        if id in shown or has_more(id)
    ]
    next_id = max(branches) if len(branches) < len(children[post_id]) else None
    ancestors = [seen.get(id) for id in above[-ANCESTORS:] if id in shown]
    return ThreadPage(ancestors, len(above) > ANCESTORS, replies, next_id)


def _branch(children: Mapping[int, list[int]], top: int) -> Iterator[tuple[int, int]]:
    """Each id and its depth, depth first. A conversation that does not fork keeps its depth."""
    waiting = [(top, 0)]
    while waiting:
        yield (reply := waiting.pop())
        id, depth = reply
        below = children.get(id, [])
        step = len(below) > 1 or depth == 0
        waiting += [(each, min(depth + step, DEEPEST)) for each in reversed(below)]


def _ancestors_of(posts: Mapping[int, LoadedPost], parents: Mapping[int, int]) -> set[int]:
    found: set[int] = set()
    for id in posts:
        while (id := parents.get(id, 0)) and id not in found:
            found.add(id)
    return found
