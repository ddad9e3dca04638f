from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.utils.text import normalize_newlines
from django.utils.translation import gettext as _

from accounts.profiles.services import require_present
from feeds.models import MAX_POST_LENGTH, Post
from feeds.posts.cache import POSTS
from feeds.signals import post_published, posts_deleted
from socialgraph.core import locks, outbox, sql
from socialgraph.core.errors import Refused

# The database says which rows went, so two racing deletes lower the count once.
_DELETE = "DELETE FROM post WHERE author_id = %s AND id = ANY(%s) RETURNING id"


def publish(*, author_id: int, text: str) -> int:
    """Post, and return the post's id. Raises `Refused` for text that is blank or too long."""
    return Post.objects.create(author_id=author_id, text=text).pk


@contextmanager
def saving(post: Post) -> Iterator[None]:
    """All that goes with writing a post's row, which the block itself does."""
    post.text = _checked(post.text)
    with outbox.atomic(post.author_id):
        locks.acquire(shared=[post.author_id])
        if post.pk is None:
            require_present([post.author_id])
            post.awaits_push = True
            yield
            post_published.send(Post, post=post)
        else:
            own = Post.objects.select_for_update().filter(author_id=post.author_id)
            if (stored := own.filter(pk=post.pk).first()) is None:
                raise Refused(_("A post cannot be moved or revived. Write another."))
            post.awaits_push = stored.awaits_push
            yield
        POSTS.forget([post.pk])


def delete_posts(*, author_id: int, post_ids: Sequence[int]) -> list[int]:
    """Delete those of these posts that are the author's, and return their ids."""
    with outbox.atomic(author_id):
        outbox.takes_access_away()
        locks.acquire(shared=[author_id])
        if deleted := [id for (id,) in sql.rows(_DELETE, [author_id, list(post_ids)])]:
            POSTS.forget(deleted)
            posts_deleted.send(Post, author_id=author_id, post_ids=deleted)
        return deleted


def _checked(text: str) -> str:
    text = normalize_newlines(text).strip()
    if not text:
        raise Refused(_("A post cannot be blank."))
    if len(text) > MAX_POST_LENGTH:
        message = _("A post can have %(limit)d characters at most, and this has %(length)d.")
        raise Refused(message % {"limit": MAX_POST_LENGTH, "length": len(text)})
    if "\0" in text:
        raise Refused(_("A post cannot hold a null character."))
    return text
