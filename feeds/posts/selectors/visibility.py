"""Who may see a post. Every way to one leads through `may_see`."""

from collections.abc import Collection

from django.utils.translation import gettext as _
from msgspec.structs import replace

from accounts.models import Visibility
from core.errors import NotFound
from feeds.posts.cache import CachedPost
from feeds.posts.selectors.loading import LoadedPost, Posts, load_posts
from follows.relations.selectors import Relationship


def may_see(post: LoadedPost) -> bool:
    """Whether its viewer may read it, by the relationship as it is now."""
    author, row = post.relationship, post.row
    if author.account.suspended or author.is_blocked:
        return False
    if post.original and not (may_see(post.original) and may_see_feed(post.viewer_id, author)):
        return False
    if row.is_open and not row.topic_ids:
        return True
    is_addressee = row.admits_addressees and row.addresses(post.viewer_id)
    return is_addressee or row.author_id == post.viewer_id or _is_in_audience(post)


def _is_in_audience(post: LoadedPost) -> bool:
    author, visibility = post.relationship, post.row.visibility
    if post.is_for_topics and not any(_is_in(topic, post.viewer_id) for topic in post.topics):
        return False
    if visibility == Visibility.FOLLOWERS:
        return author.mine.follows
    if visibility == Visibility.MUTUALS:
        return author.mine.follows and author.theirs.follows
    return post.row.is_open or visibility == Visibility.TOPICS


def may_see_feed(viewer_id: int | None, owner: Relationship) -> bool:
    """A locked topic's whole feed is for its followers."""
    return not (owner.account.is_topic and owner.account.locked) or _is_in(owner, viewer_id)


def _is_in(topic: Relationship, viewer_id: int | None) -> bool:
    """Whether the viewer follows a topic, owns it or is it."""
    account = topic.account
    return topic.mine.follows or (bool(viewer_id) and viewer_id in (account.id, account.owner_id))


def visible_posts(viewer_id: int | None, post_ids: Collection[int]) -> Posts:
    """Those that the viewer may see, to check or act on. To show them, use `reading`."""
    return {id: post for id, post in load_posts(viewer_id, post_ids).items() if may_see(post)}


def visible_post(viewer_id: int | None, post_id: int) -> LoadedPost:
    """As `visible_posts`, for one. Raises `NotFound`."""
    if post := visible_posts(viewer_id, [post_id]).get(post_id):
        return post
    raise no_such_post()


def visible_original(viewer_id: int | None, post_id: int) -> LoadedPost:
    """As `visible_post` but, given a repost, its original."""
    return visible_post(viewer_id, post_id).original_or_self


def post_for_undo(viewer_id: int, post_id: int) -> LoadedPost:
    """A post to answer an undo with. Of one that is out of sight, only ids and the author stay."""
    if post := load_posts(viewer_id, [post_id]).get(post_id):
        return _censored(post)
    raise no_such_post()


def original_id(viewer_id: int, post_id: int) -> int:
    """What a repost repeats, if the viewer made or may see it. Any other id stands for itself."""
    post = load_posts(viewer_id, [post_id]).get(post_id)
    if post and (post.author.id == viewer_id or may_see(post)):
        return post.original_or_self.id
    return post_id


def no_such_post() -> NotFound:
    return NotFound(_("There is no such post."))


def _censored(post: LoadedPost) -> LoadedPost:
    if post.original:
        return replace(post, original=_censored(post.original))
    if may_see(post):
        return post
    row = post.row
    bare = CachedPost(row.id, row.author_id, row.visibility, row.created_at, False)
    return LoadedPost(post.viewer_id, bare, post.relationship)
