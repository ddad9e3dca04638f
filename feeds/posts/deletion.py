"""A post goes at once. Its reposts and likes, of which there may be any number, go in batches."""

from collections.abc import Collection, Iterable, Sequence

from feeds.media import services as media
from feeds.models import Bookmark, Hashtag, Image, Like, Post
from feeds.posts import counts, echoes
from feeds.posts.cache import POSTS
from feeds.posts.selectors import original_id
from feeds.posts.threads import IS_ATTACHED_SQL
from feeds.signals import posts_deleted
from socialgraph.core import locks, outbox, sql
from socialgraph.core.paging import Window

BATCH = 500
# The ORM's would lead back here. A reply that has been answered leaves its place in the thread.
_DELETE = f"""
    WITH gone AS (DELETE FROM post WHERE id = ANY(%s) RETURNING *)
    INSERT INTO deleted_reply (id, parent_id)
    SELECT id, parent_id FROM gone WHERE parent_id IS NOT NULL AND {IS_ATTACHED_SQL} AND (
        EXISTS (SELECT FROM post WHERE parent_id = gone.id OFFSET 0)
        OR EXISTS (SELECT FROM deleted_reply WHERE parent_id = gone.id OFFSET 0)
    )
"""


def delete_posts(
    *, author_id: int, post_ids: Collection[int], keep_images: bool = False
) -> list[int]:
    """Delete those of these entries that are the author's, and return their ids.

    With `keep_images`, the author can put their images in another post for a day.
    """
    with outbox.atomic(author_id):
        locks.acquire(shared=[author_id])
        own = Post.objects.filter(author_id=author_id, pk__in=post_ids)
        return remove_posts(own, keep_images=keep_images)


def undo_repost(*, author_id: int, post_id: int) -> bool:
    """It works on a post that is out of sight too."""
    own = Post.objects.filter(author_id=author_id, original_id=original_id(author_id, post_id))
    return bool(delete_posts(author_id=author_id, post_ids=list(own.values_list("pk", flat=True))))


def remove_posts(wanted: Iterable[Post], *, keep_images: bool = False) -> list[int]:
    """Inside a write that holds their authors' locks."""
    # The locks say which rows are still there, so two racing deletes lower the counts once.
    if not (posts := counts.lock_with_targets(wanted)):
        return []
    ids = list(posts)
    sql.execute(_DELETE, [ids])
    echoes.note_deletions(posts.values())
    POSTS.forget(ids)
    if originals := [id for id, post in posts.items() if not post.original_id]:
        Hashtag.objects.filter(post_id__in=originals).delete()
        (media.detach if keep_images else media.discard)(
            Image.objects.filter(post_id__in=originals)
        )
        outbox.enqueue(CLEAR_AWAY, post_ids=originals)
    posts_deleted.send(Post, posts=list(posts.values()))
    return ids


def clear_away(cursor: int | None, *, post_ids: Sequence[int]) -> int | None:
    """Remove a batch of the reposts of deleted posts or, after those, their likes and bookmarks."""
    reposts = list(Post.objects.filter(original_id__in=post_ids)[:BATCH])
    likes = [] if reposts else list(Like.objects.filter(post_id__in=post_ids)[:BATCH])
    if not (reposts or likes):
        marks = Bookmark.objects.filter(post_id__in=post_ids).values("pk")[:BATCH]
        return (cursor or 0) + 1 if Bookmark.objects.filter(pk__in=marks).delete()[0] else None
    with outbox.atomic(outbox.SITE):
        locks.acquire(
            shared=[*(p.author_id for p in reposts), *(like.account_id for like in likes)]
        )
        remove_posts(reposts)
        sql.execute("DELETE FROM post_like WHERE id = ANY(%s)", [[like.pk for like in likes]])
    return (cursor or 0) + 1


CLEAR_AWAY = outbox.Handler("feeds.clear_away", clear_away, head_start=6)


def delete_all(cursor: int | None, *, account_id: int, up_to: int) -> int | None:
    """Remove a batch of an account's entries. What it posts after being restored stays."""
    own = Window(BATCH, below=up_to + 1).of_rows(Post.objects.all(), "id", author_id=account_id)
    delete_posts(author_id=account_id, post_ids=list(own))
    return (cursor or 0) + 1 if len(own) == BATCH else None


DELETE_ALL = outbox.Handler("feeds.delete_all", delete_all, head_start=2)
