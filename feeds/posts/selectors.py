from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.cache import Account
from feeds.posts.cache import POSTS, CachedPost
from follows.relations.selectors import Relationship, relationships_by_id
from socialgraph.core.errors import NotFound


@dataclass(frozen=True, slots=True)
class Entry:
    """A post, with its author as the viewer stands to them."""

    post: CachedPost
    relationship: Relationship

    @property
    def author(self) -> Account:
        return self.relationship.account


def visible_entries(viewer_id: int | None, post_ids: Sequence[int]) -> dict[int, Entry]:
    """Those of these posts that the viewer may see. Every way to a post leads through here."""
    posts = [post for post in POSTS.get_many(post_ids).values() if post]
    # After the posts: a relationship read earlier could admit a post written since it ended.
    authors = relationships_by_id(viewer_id, [post.author_id for post in posts])
    return {
        post.id: Entry(post, author)
        for post in posts
        if (author := authors.get(post.author_id)) and not author.is_blocked
    }


def visible_entry(viewer_id: int | None, post_id: int) -> Entry:
    """Raises `NotFound`."""
    if entry := visible_entries(viewer_id, [post_id]).get(post_id):
        return entry
    raise NotFound(_("There is no such post."))
