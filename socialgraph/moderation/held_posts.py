"""A removed post is out of everyone's sight at once, and is held in case an appeal is granted."""

from collections.abc import Container, Iterable
from typing import Any

import msgspec
from django.db.models import QuerySet

from accounts.profiles.selectors import accounts_by_id
from core import outbox
from feeds.models import Post
from feeds.posts import jobs as post_jobs
from feeds.posts.services import rows, topics
from feeds.posts.services.backdating import put_in_place
from feeds.posts.services.deletion import discard_parts
from feeds.posts.services.ids import take_past
from feeds.posts.services.locking import lock_posts
from feeds.posts.text import opening
from socialgraph.moderation.models import Decision

# Its likes, reposts, bookmarks and pin go for good, and so their counts.
COLUMNS = """
    id text warning sensitive language visibility parent_id parent_author_id mentions
    admits_addressees image_ids created_at edited_at place_in_day ref request_key view_count
    thread_id quoted_id is_quote_revoked quote_policy reply_policy poll_id card was_muted
    topic_ids data
"""
Held = list[dict[str, Any]]


def held(posts: Iterable[Post]) -> Held:
    """Inside the write that removes them, when their relays are still there."""
    kept: Held = msgspec.to_builtins(
        [
            {name: getattr(post, name) for name in COLUMNS.split()} | {"sent_to": _sent_to(post)}
            for post in posts
            if not post.original_id
        ]
    )
    return kept


def _sent_to(post: Post) -> list[int]:
    """Not the topics that it has only from its parent."""
    relays = topics.stored_relays(post.pk, post.topic_ids)
    return list(relays.order_by("pk").values_list("author_id", flat=True))


def topic_ids_of(decision: Decision) -> set[int]:
    return {id for row in decision.held_posts or [] for id in row["topic_ids"]}


def put_back(decision: Decision) -> None:
    """Inside a write that holds the locks of the author and the posts' topics exclusively."""
    posts = [_post(decision.account_id, row) for row in decision.held_posts or []]
    present = accounts_by_id(topic_ids_of(decision), with_suspended=True)
    lock_posts(id for post in posts for id in (post.parent_id, post.quoted_id))
    sent_to = {row["id"]: row["sent_to"] for row in decision.held_posts or []}
    put_in_place([each for p in posts for each in _with_relays(p, sent_to[p.pk], present)])
    # It may be suspended by now, or blocked by those whom it answered.
    outbox.enqueue(post_jobs.apply_account_state, account_id=decision.account_id)
    decision.held_posts = None


def _with_relays(post: Post, sent_to: Iterable[int], present: Container[int]) -> list[Post]:
    """In those of its topics that are still there."""
    post.topic_ids = [id for id in post.topic_ids if id in present]
    if relays := topics.relays_of(post, [id for id in sent_to if id in present]):
        new_ids = take_past([post.created_at] * len(relays), above=post.pk)
        rows.give_ids([post, *relays], [post.pk, *new_ids])
    return [post, *relays]


def let_go(decisions: QuerySet[Decision]) -> None:
    """Delete what these still hold, but for each text's opening words, inside a write."""
    holding = decisions.filter(held_posts__isnull=False).select_for_update().in_bulk()
    held = [(each.account_id, row) for each in holding.values() for row in each.held_posts or []]
    discard_parts([_post(author_id, row) for author_id, row in held])
    for decision in holding.values():
        decision.held_posts, decision.post_texts = None, list(map(opening, decision.post_texts))
    Decision.objects.bulk_update(holding.values(), ["held_posts", "post_texts"])


def _post(author_id: int, row: dict[str, Any]) -> Post:
    fields = (field for field in Post._meta.fields if field.attname in row)
    return Post(author_id=author_id, **{f.attname: f.to_python(row[f.attname]) for f in fields})
