"""The last stage of a read: what no cache holds. It takes two queries at most."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from core.policy import site_policy
from feeds.posts.cache import CachedPost
from feeds.posts.selectors.loading import LoadedPost, Posts
from feeds.posts.selectors.marks import Marks, marks_of, marks_of_each
from feeds.posts.selectors.polls import LoadedPoll, polls_for_each
from feeds.posts.selectors.visibility import may_see


def present(viewer_id: int | None, posts: Posts) -> Posts:
    """These posts as a page or the API shows them: with polls, cards and the viewer's marks."""
    rows, me = _shown_rows(posts.values()), viewer_id or 0
    marks = marks_of(me, rows) if me else set()
    polls, has_cards = polls_for_each([me], _poll_ids(rows))[me], _has_cards(rows)
    if not (marks or polls or has_cards):
        return posts
    return {id: _filled(post, marks, polls, has_cards) for id, post in posts.items()}


def present_to_each(copies: Sequence[LoadedPost]) -> Sequence[LoadedPost]:
    """The same for one post, which each of many viewers has loaded."""
    rows, viewer_ids = _shown_rows(copies[:1]), [post.viewer_id or 0 for post in copies]
    marks, has_cards = marks_of_each(viewer_ids, rows), _has_cards(rows)
    polls = polls_for_each(viewer_ids, _poll_ids(rows))
    return [
        _filled(post, marks[id], polls[id], has_cards)
        if marks[id] or polls[id] or has_cards
        else post
        for id, post in zip(viewer_ids, copies, strict=True)
    ]


def _shown_rows(posts: Iterable[LoadedPost]) -> list[CachedPost]:
    shown = [post.original or post for post in posts]
    return [post.row for post in shown] + [post.quoted.row for post in shown if post.quoted]


def _poll_ids(rows: Sequence[CachedPost]) -> set[int]:
    return {row.poll_id for row in rows if row.poll_id}


def _has_cards(rows: Sequence[CachedPost]) -> bool:
    return any(row.card for row in rows) and site_policy().link_cards


def _filled(
    post: LoadedPost, marks: Marks, polls: Mapping[int, LoadedPoll], has_cards: bool
) -> LoadedPost:
    row, quoted = post.original_or_self.row, post.quoted
    return replace(
        post,
        liked=("liked", row.id) in marks,
        reposted=("reposted", row.id) in marks,
        bookmarked=("bookmarked", row.id) in marks,
        muted=("muted", row.thread) in marks,
        poll=polls.get(post.row.poll_id or 0),
        card=post.row.card if has_cards else None,
        original=post.original and _filled(post.original, marks, polls, has_cards),
        quoted=_filled(quoted, marks, polls, has_cards) if quoted and may_see(quoted) else quoted,
    )
