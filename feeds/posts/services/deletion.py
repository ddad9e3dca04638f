"""A post goes at once. Its reposts, likes and bookmarks, which may be many, go in batches."""

from collections.abc import Callable, Collection, Iterable, Sequence

from django.db.models import QuerySet

from core import outbox
from core.db import locks, sql
from core.db.paging import Window
from feeds.media import services as media
from feeds.models import (
    IS_NO_MESSAGE_SQL,
    Bookmark,
    Hashtag,
    Image,
    Like,
    Post,
    PostVersion,
    SearchEntry,
)
from feeds.posts.cache import POSTS
from feeds.posts.selectors.threads import IS_IN_THREAD_SQL
from feeds.posts.selectors.visibility import original_id
from feeds.posts.services import app_visibility, polls, topics
from feeds.posts.services.locking import lock_posts, lock_with_targets
from feeds.signals import messages_deleted, posts_deleted

BATCH, INLINE_BATCHES = 500, 6
Release = Callable[[QuerySet[Image]], object]
# A reply that has been answered leaves its place in the thread. Messages leave no trace.
_DELETE = f"""
    WITH gone AS (DELETE FROM post WHERE id = ANY(%s) RETURNING *)
    INSERT INTO deleted_reply (id, parent_id)
    SELECT id, parent_id FROM gone
    WHERE parent_id IS NOT NULL AND {IS_NO_MESSAGE_SQL} AND {IS_IN_THREAD_SQL} AND (
        EXISTS (SELECT FROM post WHERE parent_id = gone.id AND {IS_NO_MESSAGE_SQL} OFFSET 0)
        OR EXISTS (SELECT FROM deleted_reply WHERE parent_id = gone.id OFFSET 0)
    )
"""


def delete_posts(
    *, author_id: int, post_ids: Collection[int], keep_images: bool = False
) -> list[int]:
    """Delete those of these posts that are the author's, and return their ids.

    With `keep_images`, the author can put their images in another post for a day.
    """
    with outbox.atomic(author_id):
        locks.acquire(shared=[author_id])
        own = Post.objects.filter(author_id=author_id, pk__in=post_ids)
        gone = remove_posts(own, release=media.detach if keep_images else media.discard)
        app_visibility.note_deletions(author_id, gone)
        return [post.pk for post in gone]


def undo_repost(*, author_id: int, post_id: int) -> bool:
    """Delete one's repost, even of a post that is out of sight."""
    reposts = Post.objects.filter(original_id=original_id(author_id, post_id), is_relay=False)
    own = reposts.filter(author_id=author_id)
    return bool(delete_posts(author_id=author_id, post_ids=list(own.values_list("pk", flat=True))))


def take_out(*, topic_id: int, post_id: int) -> bool:
    """Remove a post or a reply from a topic, and say if it was there. It stays its author's."""
    with outbox.atomic(topic_id):
        locks.acquire(shared=[topic_id])
        if remove_posts(topics.stored_relays(post_id, [topic_id])):
            return True
        others = [id for id, post in lock_posts([post_id]).items() if post.author_id != topic_id]
        return topics.drop(topic_id, others)


def remove_posts(wanted: Iterable[Post], *, release: Release | None = media.discard) -> list[Post]:
    """Delete posts and return them, inside a write that holds their authors' locks.

    With no `release`, their images, polls and versions stay, out of everyone's sight, until the
    caller has them go by `discard_parts`.
    """
    # The locks say which rows are still there, so two racing deletes lower the counts once.
    if not (posts := lock_with_targets(wanted)):
        return []
    ids = list(posts)
    sql.execute(_DELETE, [ids])
    POSTS.forget(ids)
    _drop_from_topics([post for post in posts.values() if post.is_relay])
    if originals := [id for id, post in posts.items() if not post.original_id]:
        Hashtag.objects.filter(post_id__in=originals).delete()
        SearchEntry.objects.filter(pk__in=originals).delete()
        if release:
            discard_parts([posts[id] for id in originals], release)
        reactions = sum(post.repost_count + post.like_count for post in posts.values())
        # The writer does not begin what it could not finish, and keep its caller waiting in vain.
        is_viral = reactions > INLINE_BATCHES * BATCH
        handler = delete_reactions.left_to_workers() if is_viral else delete_reactions
        outbox.enqueue(handler, post_ids=originals)
    if in_feeds := [post for post in posts.values() if not post.is_message]:
        posts_deleted.send(Post, posts=in_feeds)
    if messages := [post for post in posts.values() if post.is_message]:
        messages_deleted.send(Post, posts=messages)
    return list(posts.values())


def _drop_from_topics(relays: Collection[Post]) -> None:
    for id in {relay.author_id for relay in relays}:
        topics.drop(id, [relay.original_id or 0 for relay in relays if relay.author_id == id])


def discard_parts(gone: Collection[Post], release: Release = media.discard) -> None:
    """What deleted posts had in other tables."""
    images = Image.objects.filter(post_id__in=[post.pk for post in gone])
    if any(post.card for post in gone):
        media.discard(images.exclude(pk__in=[id for post in gone for id in post.image_ids]))
    release(images)
    polls.discard([post.poll_id for post in gone if post.poll_id])
    PostVersion.objects.filter(post_id__in=[post.pk for post in gone if post.edited_at]).delete()


@outbox.handler("feeds.delete_reactions", inline_batches=INLINE_BATCHES)
def delete_reactions(progress: int | None, *, post_ids: Sequence[int]) -> int | None:
    """Remove a batch of the reposts of deleted posts or, after those, their likes and bookmarks."""
    reposts = list(Post.objects.filter(original_id__in=post_ids)[:BATCH])
    likes = [] if reposts else list(Like.objects.filter(post_id__in=post_ids)[:BATCH])
    if not (reposts or likes):
        marks = Bookmark.objects.filter(post_id__in=post_ids).values("pk")[:BATCH]
        return outbox.AGAIN if Bookmark.objects.filter(pk__in=marks).delete()[0] else None
    with outbox.atomic(outbox.SITE):
        locks.acquire(shared={p.author_id for p in reposts} | {like.account_id for like in likes})
        remove_posts(reposts)
        Like.rows.filter(pk__in=[like.pk for like in likes]).delete()
    return outbox.AGAIN


@outbox.handler("feeds.delete_all", inline_batches=2)
def delete_all(progress: int | None, *, account_id: int, up_to: int) -> int | None:
    """Remove a batch of an account's posts. What it posts after being restored stays."""
    own = Window(BATCH, below=up_to + 1).of_rows(Post.objects.all(), "id", author_id=account_id)
    delete_posts(author_id=account_id, post_ids=list(own))
    return outbox.AGAIN if len(own) == BATCH else None
