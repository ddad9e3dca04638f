"""Locks rows of `post` in id order. A write that changes several locks them all first."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from core.errors import NotFound
from feeds.models import Post
from feeds.posts.selectors.visibility import no_such_post, visible_original


def lock_posts(post_ids: Iterable[int | None]) -> dict[int, Post]:
    """Lock and return those of these posts that exist."""
    wanted = Post.objects.filter(pk__in=[id for id in post_ids if id])
    return {post.pk: post for post in wanted.order_by("pk").select_for_update()}


def lock_visible_original(viewer_id: int, post_id: int) -> Post:
    """Lock a post that the viewer may see or, given a repost, its original. Raises `NotFound`."""
    id = visible_original(viewer_id, post_id).id
    if target := lock_posts([id]).get(id):
        return target
    raise no_such_post()


def lock_own_post(author_id: int, post_id: int) -> Post:
    """Lock a post of this author's that is no repost. Raises `NotFound`."""
    own = Post.objects.filter(pk=post_id, author_id=author_id, original_id=None)
    if post := own.select_for_update().first():
        return post
    raise NotFound(_("You have no such post."))


def lock_with_targets(posts: Iterable[Post]) -> dict[int, Post]:
    """These posts as they now are, after locking them and those that they count towards."""
    own = {post.pk: (post.pk, post.parent_id, post.original_id, post.quoted_id) for post in posts}
    locked = lock_posts(id for ids in own.values() for id in ids)
    return {id: post for id, post in locked.items() if id in own}
