"""The four stages of every list of posts: candidate ids, load, rules, present."""

from collections.abc import Callable, Collection, Mapping

from core.db.paging import Cursor, Page, Pager, Window
from feeds.posts.selectors.loading import LoadedPost, Posts, load_posts
from feeds.posts.selectors.presenting import present
from feeds.posts.selectors.visibility import may_see, no_such_post

Candidates = Callable[[Window], Mapping[int, int]]
"""Maps each row id in a window (a like's, a bookmark's or the post's own) to a post id."""
Rule = Callable[[Posts], Posts]
"""Gives those of the posts that a list keeps."""


def read_page(
    viewer_id: int | None, cursor: Cursor, candidates: Candidates, *rules: Rule, spare: int = 0
) -> Page[LoadedPost]:
    """One page of a feed. It takes further rounds while the rules leave the page short."""
    pager = Pager[LoadedPost](cursor, spare)
    seen_id = cursor.window.above
    while window := pager.window:
        post_ids = candidates(window)
        loaded = load_posts(viewer_id, list(post_ids.values()))
        kept = apply_rules(loaded, rules).items()
        # A poll from a post's own id must not find it again by its relay, which stands just above.
        pager.add(post_ids, {id: post for id, post in kept if id == post.id or post.id > seen_id})
    page = pager.page
    page.items[:] = present(viewer_id, {post.id: post for post in page}).values()
    return page


def read_posts(viewer_id: int | None, post_ids: Collection[int], *rules: Rule) -> Posts:
    """The same stages, where the candidates are known: a thread, or notifications."""
    return present(viewer_id, apply_rules(load_posts(viewer_id, post_ids), rules))


def read_post(viewer_id: int | None, post_id: int) -> LoadedPost:
    """As `read_posts`, for one. Raises `NotFound`."""
    if post := read_posts(viewer_id, [post_id]).get(post_id):
        return post
    raise no_such_post()


def apply_rules(posts: Posts, rules: Collection[Rule]) -> Posts:
    """Keep what the viewer may see, and of that what each of the list's own rules keeps."""
    for rule in (keep(may_see), *rules):
        posts = rule(posts)
    return posts


def unwrap_relays(posts: Posts) -> Posts:
    """The rule that puts a post in place of its relay, under the relay's id."""
    return {id: post.original_or_self if post.row.is_relay else post for id, post in posts.items()}


def keep(test: Callable[[LoadedPost], bool]) -> Rule:
    """The rule that keeps each post that passes a test."""
    return lambda posts: {id: post for id, post in posts.items() if test(post)}
