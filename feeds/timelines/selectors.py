"""The feeds. Each names its candidates and its rules, and `read_page` does the rest."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import QuerySet

from accounts.profiles.cache import Account
from core.db import sql
from core.db.paging import Cursor, Page, Window
from core.text.tokens import tag_name
from feeds.models import (
    IN_PUBLIC_FEED,
    IS_MESSAGE,
    MAY_BE_FOR_STRANGERS,
    Bookmark,
    FilterContext,
    Hashtag,
    Like,
    Post,
)
from feeds.posts.selectors.filtering import filtered
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import (
    Candidates,
    Rule,
    keep,
    read_page,
    read_posts,
    unwrap_relays,
)
from feeds.posts.selectors.threads import HAS_LEFT_THREAD
from feeds.posts.selectors.visibility import may_see_feed, visible_original
from feeds.timelines import rules
from feeds.timelines.history import Flood, post_ids_by
from feeds.timelines.home.candidates import HomeCandidates
from feeds.timelines.repeats import Test, without_repeats
from follows.index.selectors import followers_among
from follows.lists.selectors import member_ids
from follows.models import FollowList
from follows.relations.selectors import relationship, unmuted_followee_ids


@dataclass(frozen=True)
class FeedFilter:
    """Mastodon's filters. They are rules, not SQL, so a page that finds nothing has a budget."""

    only_media: bool = False
    exclude_replies: bool = False
    only_replies: bool = False
    exclude_reblogs: bool = False
    tagged: str = ""

    def __call__(self, post: LoadedPost) -> bool:
        row = post.row
        answers_another = row.parent_author_id not in (None, row.author_id)
        return not (
            (self.only_media and not row.images)
            or (self.exclude_replies and answers_another)
            or (self.only_replies and not answers_another)
            or (self.exclude_reblogs and post.original)
            or (self.tagged and tag_name(self.tagged) not in row.tags)
        )


# Every profile asks. Not by the ORM: see `sql.prepared`.
_PINNED = (
    "SELECT id FROM post WHERE author_id = %s AND pinned_at IS NOT NULL ORDER BY pinned_at DESC"
)

EVERYTHING = FeedFilter()
HOME_FILTERS, PUBLIC_FILTERS = filtered(FilterContext.HOME), filtered(FilterContext.PUBLIC)


def home_rules(floods: set[Flood] | None = None) -> tuple[Rule, ...]:
    return _rules_of_follows(rules.belongs_in_home, floods)


def mutuals_rules(floods: set[Flood] | None = None) -> tuple[Rule, ...]:
    return keep(rules.is_from_mutual), *home_rules(floods)


def list_rules(
    follow_list: FollowList, members: Set[int] | None = None, floods: set[Flood] | None = None
) -> tuple[Rule, ...]:
    ids = member_ids(follow_list) if members is None else members
    return _rules_of_follows(partial(rules.belongs_in_list, follow_list, ids), floods)


def _rules_of_follows(belongs: Test, floods: set[Flood] | None) -> tuple[Rule, ...]:
    return keep(belongs), partial(without_repeats, belongs, floods), unwrap_relays


def open_rules(only: FeedFilter) -> tuple[Rule, ...]:
    """Of the public feed, and of a hashtag's."""
    return keep(rules.involves_nobody_muted), keep(only)


def home_feed(reader_id: int, cursor: Cursor) -> Page[LoadedPost]:
    """The posts of the reader, and of every account and hashtag they follow now, to any depth."""
    home = HomeCandidates(reader_id)
    spare = cursor.limit // 4 if home.settings.filters else 0
    own_rules = home_rules(home.floods)
    return read_page(reader_id, cursor, _by_own_id(home), *own_rules, HOME_FILTERS, spare=spare)


def mutuals_feed(reader_id: int, cursor: Cursor) -> Page[LoadedPost]:
    """Home, less the posts of those who do not follow back."""
    mutual_ids, floods = followers_among(reader_id, unmuted_followee_ids(reader_id)), set[Flood]()
    candidates = _by_own_id(partial(post_ids_by, [reader_id, *mutual_ids], floods=floods))
    return read_page(reader_id, cursor, candidates, *mutuals_rules(floods), HOME_FILTERS)


def list_feed(follow_list: FollowList, cursor: Cursor) -> Page[LoadedPost]:
    """What home would be if its reader followed only the list's members."""
    reader_id, members, floods = follow_list.owner_id, member_ids(follow_list), set[Flood]()
    author_ids = members.intersection([reader_id, *unmuted_followee_ids(reader_id)])
    candidates = _by_own_id(partial(post_ids_by, author_ids, floods=floods))
    own_rules = list_rules(follow_list, members, floods)
    return read_page(reader_id, cursor, candidates, *own_rules, HOME_FILTERS)


def profile_feed(
    viewer_id: int | None, author: Account, cursor: Cursor, only: FeedFilter = EVERYTHING
) -> Page[LoadedPost]:
    """An account's own posts. A mute does not apply: the viewer came to look."""
    if author.suspended:
        return Page([])
    if (owner := relationship(viewer_id, author)).is_blocked or not may_see_feed(viewer_id, owner):
        return Page([])
    # For a stranger, any number of private posts would otherwise bury the rest.
    is_near = owner.mine.follows or viewer_id == author.id
    rows = _in_feeds() if is_near else Post.objects.filter(MAY_BE_FOR_STRANGERS)
    candidates = _posts(rows, author_id=author.id)
    return read_page(
        viewer_id, cursor, candidates, unwrap_relays, keep(only), filtered(FilterContext.PROFILE)
    )


def pinned_posts(viewer_id: int | None, author: Account) -> list[LoadedPost]:
    """The one that was pinned last comes first."""
    ids = [id for (id,) in sql.prepared(_PINNED, [author.id])]
    is_open_to_viewer = keep(lambda post: may_see_feed(viewer_id, post.relationship))
    return list(
        read_posts(viewer_id, ids, is_open_to_viewer, filtered(FilterContext.PROFILE)).values()
    )


def public_feed(
    viewer_id: int | None, cursor: Cursor, only: FeedFilter = EVERYTHING
) -> Page[LoadedPost]:
    """Public posts, without reposts or replies to others."""
    candidates = _posts(Post.objects.filter(IN_PUBLIC_FEED))
    return read_page(viewer_id, cursor, candidates, *open_rules(only), PUBLIC_FILTERS)


def tag_feed(
    viewer_id: int | None, tag: str, cursor: Cursor, only: FeedFilter = EVERYTHING
) -> Page[LoadedPost]:
    name = tag_name(tag)
    if "\0" in name:
        return Page([])
    post_ids = Hashtag.objects.values_list("post_id", flat=True)
    candidates = _by_own_id(lambda window: window.select(post_ids, by="post_id", name=name))
    return read_page(viewer_id, cursor, candidates, *open_rules(only), PUBLIC_FILTERS)


def replies_feed(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[LoadedPost]:
    """Raises `NotFound`."""
    parent_id = visible_original(viewer_id, post_id).id
    candidates = _posts(_in_feeds().exclude(HAS_LEFT_THREAD), parent_id=parent_id)
    return read_page(viewer_id, cursor, candidates, filtered(FilterContext.THREAD))


def quotes_feed(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[LoadedPost]:
    """Raises `NotFound`."""
    candidates = _posts(_in_feeds(), quoted_id=visible_original(viewer_id, post_id).id)
    return read_page(viewer_id, cursor, candidates, filtered(FilterContext.THREAD))


def likes_feed(reader_id: int, cursor: Cursor) -> Page[LoadedPost]:
    """What the reader liked, latest like first."""
    likes = Like.objects.all()
    return read_page(reader_id, cursor, lambda w: w.of_rows(likes, "post_id", account_id=reader_id))


def bookmarks_feed(reader_id: int, cursor: Cursor) -> Page[LoadedPost]:
    """What the reader bookmarked, latest bookmark first."""
    marks = Bookmark.objects.all()
    return read_page(reader_id, cursor, lambda w: w.of_rows(marks, "post_id", account_id=reader_id))


def _in_feeds() -> QuerySet[Post]:
    return Post.objects.exclude(IS_MESSAGE)


def _posts(rows: QuerySet[Any], **owner: int) -> Candidates:
    return lambda window: window.of_rows(rows, "id", **owner)


def _by_own_id(post_ids: Callable[[Window], Iterable[int]]) -> Candidates:
    """For a feed that is paged by its posts' own ids."""
    return lambda window: {id: id for id in post_ids(window)}
