"""Posts as one viewer sees them. Every way to a post leads through `may_see`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from accounts.cache import Account
from feeds.models import Visibility
from feeds.posts.cache import POSTS, CachedPost
from follows.relations.selectors import Relationship, relationships_by_id
from socialgraph.core.errors import NotFound


@dataclass(frozen=True, slots=True)
class Entry:
    """A post, a reply or a repost, with each account in it as the viewer stands to it."""

    viewer_id: int | None
    post: CachedPost
    relationship: Relationship
    answered: Relationship | None = None
    mentions: Mapping[str, Account] = field(default_factory=dict)
    original: "Entry | None" = None
    liked: bool = False
    reposted: bool = False
    bookmarked: bool = False

    @property
    def author(self) -> Account:
        return self.relationship.account

    @property
    def shown(self) -> "Entry":
        """What a repost repeats, and otherwise itself."""
        return self.original or self


def may_see(entry: Entry) -> bool:
    """Whether its viewer may read it, by the relationship as it is now."""
    author, post = entry.relationship, entry.post
    if author.account.suspended or author.is_blocked:
        return False
    if entry.original and not may_see(entry.original):
        return False
    if post.is_open:
        return True
    if post.visibility == Visibility.FOLLOWERS:
        is_in_audience = author.mine.follows
    elif post.visibility == Visibility.MUTUALS:
        is_in_audience = author.mine.follows and author.theirs.follows
    else:
        return False
    is_addressee = post.admits_addressees and post.addresses(entry.viewer_id)
    return is_in_audience or is_addressee or post.author_id == entry.viewer_id


def visible_entries(viewer_id: int | None, post_ids: Collection[int]) -> dict[int, Entry]:
    loaded = _load_entries(viewer_id, post_ids)
    return {id: entry for id, entry in loaded.items() if may_see(entry)}


def visible_entry(viewer_id: int | None, post_id: int) -> Entry:
    """Raises `NotFound`."""
    if entry := visible_entries(viewer_id, [post_id]).get(post_id):
        return entry
    raise no_such_post()


def entry_for_undo(viewer_id: int, post_id: int) -> Entry:
    """To answer an undo. Of what the viewer may no longer see, only ids and the author are left."""
    if entry := _load_entries(viewer_id, [post_id]).get(post_id):
        return _censored(entry)
    raise no_such_post()


def original_id(viewer_id: int, post_id: int) -> int:
    """What a repost repeats, if the viewer made or may see it. Any other id stands for itself."""
    entry = _load_entries(viewer_id, [post_id]).get(post_id)
    is_known = entry and (entry.author.id == viewer_id or may_see(entry))
    return entry.shown.post.id if entry and is_known else post_id


def no_such_post() -> NotFound:
    return NotFound(_("There is no such post."))


def _censored(entry: Entry) -> Entry:
    if entry.original:
        return replace(entry, original=_censored(entry.original))
    if may_see(entry):
        return entry
    post = entry.post
    bare = CachedPost(post.id, post.author_id, post.visibility, post.created_at, False)
    return Entry(entry.viewer_id, bare, entry.relationship)


def _load_entries(viewer_id: int | None, post_ids: Collection[int]) -> dict[int, Entry]:
    posts = {id: post for id, post in POSTS.get_many(post_ids).items() if post}
    original_ids = {post.original_id for post in posts.values() if post.original_id} - posts.keys()
    posts |= {id: post for id, post in POSTS.get_many(original_ids).items() if post}
    # After the posts: a relationship read earlier could admit a post written since it ended.
    people = relationships_by_id(viewer_id, _account_ids(posts.values()), with_suspended=True)
    return {id: entry for id in post_ids if (entry := _entry(viewer_id, id, posts, people))}


def _entry(
    viewer_id: int | None,
    id: int,
    posts: Mapping[int, CachedPost],
    people: Mapping[int, Relationship],
) -> Entry | None:
    post = posts.get(id)
    if post is None or post.author_id not in people:
        return None
    original = _entry(viewer_id, post.original_id, posts, people) if post.original_id else None
    if post.original_id and original is None:
        return None
    mentions = {name: people[id].account for name, id in post.mentions.items() if id in people}
    answered = people.get(post.parent_author_id or 0)
    return Entry(viewer_id, post, people[post.author_id], answered, mentions, original)


def _account_ids(posts: Collection[CachedPost]) -> set[int]:
    return {
        *[post.author_id for post in posts],
        *[post.parent_author_id for post in posts if post.parent_author_id],
        *[id for post in posts if post.mentions for id in post.mentions.values()],
    }
