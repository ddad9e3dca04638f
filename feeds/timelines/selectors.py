"""Feeds. Each is read in stages: candidate ids, then the posts, then the rules."""

from dataclasses import replace
from functools import partial

from feeds.models import Post
from feeds.posts.selectors import Entry, visible_entries
from feeds.timelines import pull_list
from feeds.timelines.history import home_post_ids
from feeds.timelines.inboxes import Inbox
from follows.index import algebra
from follows.index.sets import Following
from follows.relations.selectors import Relationship
from socialgraph.core.paging import Cursor, Page, Window, fill_page

RECENT_POSTS = 12


def home_feed(reader_id: int, cursor: Cursor) -> Page[Entry]:
    """The posts of the reader and of everyone they follow now, to any depth."""

    def candidates(window: Window) -> dict[int, int]:
        return {id: id for id in _home_candidates(reader_id, window)}

    def admit(post_ids: list[int]) -> dict[int, Entry]:
        entries = visible_entries(reader_id, post_ids)
        return {id: entry for id, entry in entries.items() if _belongs_in_home(reader_id, entry)}

    return fill_page(cursor, candidates, admit)


def profile_feed(viewer_id: int | None, author_id: int, cursor: Cursor) -> Page[Entry]:
    posts = Post.objects.all()
    return fill_page(
        cursor,
        lambda window: window.of_rows(posts, "id", author_id=author_id),
        partial(visible_entries, viewer_id),
    )


def recent_authors(viewer_id: int) -> list[Relationship]:
    """Who else wrote the site's latest posts."""
    post_ids = list(Window(RECENT_POSTS).of_rows(Post.objects.all(), "id"))
    entries = visible_entries(viewer_id, post_ids)
    authors = {entries[id].author.id: entries[id].relationship for id in post_ids if id in entries}
    return [author for id, author in authors.items() if id != viewer_id]


def _belongs_in_home(reader_id: int, entry: Entry) -> bool:
    mine = entry.relationship.mine
    return entry.author.id == reader_id or (mine.follows and not mine.mutes)


def _home_candidates(reader_id: int, window: Window) -> list[int]:
    # The pull list first: a post that has left it by now is in the inbox that is read next.
    unpushed = pull_list.read()
    if unpushed is None or (inbox := Inbox(reader_id).read(window)) is None:
        return home_post_ids(reader_id, window)

    reaches_below = window.above + 1 < inbox.floor
    if reaches_below and window.ascending:
        return home_post_ids(reader_id, window)

    authors = algebra.among(Following(reader_id), set(unpushed.values())) | {reader_id}
    pulled = [
        id for id, author_id in unpushed.items() if author_id in authors and id >= inbox.floor
    ]
    ids = window.of_ids([*inbox.post_ids, *pulled])
    if reaches_below and len(ids) < window.size:
        rest = replace(window, below=min(window.below, inbox.floor), size=window.size - len(ids))
        ids += home_post_ids(reader_id, rest)
    return ids
