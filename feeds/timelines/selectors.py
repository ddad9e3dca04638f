"""The feeds. Each names its candidates and its rule, and the pipeline does the rest."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import QuerySet

from accounts.cache import Account
from feeds.models import IN_PUBLIC_FEED, Bookmark, Hashtag, Like, Post
from feeds.posts.selectors import Entry, visible_entry
from feeds.posts.text import hashtags, tag_name
from feeds.posts.threads import IS_DETACHED
from feeds.timelines import rules
from feeds.timelines.history import post_ids_by
from feeds.timelines.home import HomeCandidates
from feeds.timelines.pipeline import Candidates, by_own_id, read_feed
from follows.index.sets import Followers
from follows.lists.selectors import member_ids
from follows.models import FollowList
from follows.relations.selectors import relationship
from follows.restrictions.selectors import unmuted_followee_ids
from socialgraph.core.paging import Cursor, Page


@dataclass(frozen=True)
class FeedFilter:
    """Mastodon's filters. They are rules, not SQL, so a page that finds nothing has a budget."""

    only_media: bool = False
    exclude_replies: bool = False
    exclude_reblogs: bool = False
    tagged: str = ""

    def __call__(self, entry: Entry) -> bool:
        post = entry.post
        return not (
            (self.only_media and not post.pictures)
            or (self.exclude_replies and post.parent_author_id not in (None, post.author_id))
            or (self.exclude_reblogs and entry.original)
            or (self.tagged and tag_name(self.tagged) not in hashtags(post.text))
        )


EVERYTHING = FeedFilter()


def home_feed(reader_id: int, cursor: Cursor) -> Page[Entry]:
    """The entries of the reader and of everyone they follow now, to any depth."""
    rule = partial(rules.belongs_in_home, reader_id)
    return read_feed(
        reader_id, cursor, by_own_id(HomeCandidates(reader_id)), rule, repeats_under=rule
    )


def mutuals_feed(reader_id: int, cursor: Cursor) -> Page[Entry]:
    """Home, less the entries of those who do not follow back."""
    in_home = partial(rules.belongs_in_home, reader_id)
    mutual_ids = Followers(reader_id).probe(unmuted_followee_ids(reader_id)).values()
    return read_feed(
        reader_id,
        cursor,
        by_own_id(partial(post_ids_by, [reader_id, *mutual_ids])),
        lambda entry: in_home(entry) and rules.is_from_mutual(reader_id, entry),
        repeats_under=in_home,
    )


def list_feed(follow_list: FollowList, cursor: Cursor) -> Page[Entry]:
    """What home would be if its reader followed only the list's members."""
    reader_id, members = follow_list.owner_id, member_ids(follow_list)
    author_ids = members.intersection([reader_id, *unmuted_followee_ids(reader_id)])
    rule = partial(rules.belongs_in_list, follow_list, members)
    candidates = by_own_id(partial(post_ids_by, author_ids))
    return read_feed(reader_id, cursor, candidates, rule, repeats_under=rule)


def profile_feed(
    viewer_id: int | None, author: Account, cursor: Cursor, only: FeedFilter = EVERYTHING
) -> Page[Entry]:
    """A mute does not apply: the viewer came to look."""
    if author.suspended or relationship(viewer_id, author).is_blocked:
        return Page([])
    return read_feed(viewer_id, cursor, _posts(Post.objects.all(), author_id=author.id), only)


def public_feed(
    viewer_id: int | None, cursor: Cursor, only: FeedFilter = EVERYTHING
) -> Page[Entry]:
    """Public posts, without reposts or replies to others."""
    candidates = _posts(Post.objects.filter(IN_PUBLIC_FEED))
    return read_feed(viewer_id, cursor, candidates, lambda e: rules.is_heard(e) and only(e))


def tag_feed(
    viewer_id: int | None, tag: str, cursor: Cursor, only: FeedFilter = EVERYTHING
) -> Page[Entry]:
    name = tag_name(tag)
    if "\0" in name:
        return Page([])
    post_ids = Hashtag.objects.values_list("post_id", flat=True)
    candidates = by_own_id(lambda window: window.select(post_ids, by="post_id", name=name))
    return read_feed(viewer_id, cursor, candidates, lambda e: rules.is_heard(e) and only(e))


def replies_feed(viewer_id: int | None, post_id: int, cursor: Cursor) -> Page[Entry]:
    """Raises `NotFound`."""
    parent_id = visible_entry(viewer_id, post_id).shown.post.id
    return read_feed(
        viewer_id, cursor, _posts(Post.objects.exclude(IS_DETACHED), parent_id=parent_id)
    )


def likes_feed(reader_id: int, cursor: Cursor) -> Page[Entry]:
    """What the reader liked, latest like first."""
    likes = Like.objects.all()
    return read_feed(reader_id, cursor, lambda w: w.of_rows(likes, "post_id", account_id=reader_id))


def bookmarks_feed(reader_id: int, cursor: Cursor) -> Page[Entry]:
    """Latest bookmark first."""
    marks = Bookmark.objects.all()
    return read_feed(reader_id, cursor, lambda w: w.of_rows(marks, "post_id", account_id=reader_id))


def _posts(rows: QuerySet[Any], **owner: int) -> Candidates:
    return lambda window: window.of_rows(rows, "id", **owner)
