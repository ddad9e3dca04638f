from collections.abc import Iterator, Sequence
from functools import partial

from django.db.models import Exists, OuterRef

from accounts.counts.reconcile import wrong_counts
from accounts.states import account_states
from core import outbox
from core.db import sql
from core.differences import Difference
from core.models import Outbox
from core.outbox import jobs
from feeds.models import IS_NO_MESSAGE_SQL, Like, Post
from feeds.posts.jobs import apply_account_state, out_of_line
from feeds.posts.services import counts
from feeds.posts.services.deletion import delete_reactions
from feeds.posts.services.locking import lock_posts

# One statement sees a count and its rows at one moment, so it needs no lock and no second look.
_MISCOUNTED = """
    SELECT id, {column}, actual FROM post, LATERAL (
        SELECT count(*) FROM {table} AS counted
        WHERE counted.{pointer} = post.id AND is_counted AND {condition}
    ) AS counted (actual)
    WHERE id BETWEEN %s AND %s AND {column} <> actual
"""
_COUNTED: dict[counts.Column, dict[str, str]] = {
    "reply_count": {"table": "post", "pointer": "parent_id", "condition": IS_NO_MESSAGE_SQL},
    "repost_count": {"table": "post", "pointer": "original_id", "condition": "NOT is_relay"},
    "quote_count": {"table": "post", "pointer": "quoted_id", "condition": IS_NO_MESSAGE_SQL},
    "like_count": {"table": "post_like", "pointer": "post_id", "condition": "true"},
}


def wrong_post_counts(account_ids: Sequence[int]) -> Iterator[Difference]:
    return wrong_counts(account_ids, "posts", Post, "author_id", IS_NO_MESSAGE_SQL)


def miscounted_authors(account_ids: Sequence[int]) -> Iterator[Difference]:
    """Posts and likes that disagree with their account's state, and that no job will come to."""
    states, found = account_states(account_ids), set[int]()
    for state in {each.state for each in states.values()}:
        ids = [id for id in account_ids if states[id].state == state]
        for model, owner in ((Post, "author_id"), (Like, "account_id")):
            rows = out_of_line(model.objects.filter(**{f"{owner}__in": ids}), state)
            found.update(rows.values_list(owner, flat=True).distinct())
    for id in found - jobs.awaited_among(found):
        detail = f"its posts or likes disagree with its state ({states[id].state}) or a block"
        repair = partial(outbox.enqueue, apply_account_state, account_id=id)
        yield Difference(id, f"posts of {id}", detail, repair)


def wrong_posts(first_id: int, last_id: int) -> Iterator[Difference]:
    wrong = {
        column: sql.rows(_MISCOUNTED.format(column=column, **counted), [first_id, last_id])
        for column, counted in _COUNTED.items()
    }
    lock_posts(id for rows in wrong.values() for id, *_ in rows)
    for column, rows in wrong.items():
        for id, has, should in rows:
            # By the difference, which is still right after the writes that came in between.
            repair = partial(counts.add, column, {id: should - has})
            detail = f"the count is {has}, and there are {should} rows"
            yield Difference(outbox.SITE, f"{column} of post {id}", detail, repair)


def orphaned_reposts(first_id: int, last_id: int) -> Iterator[Difference]:
    original = Post.objects.filter(pk=OuterRef("original_id"))
    reposts = Post.objects.filter(pk__range=(first_id, last_id)).exclude(original_id=None)
    orphans = reposts.exclude(Exists(original)).values_list("original_id", flat=True)
    if not (suspects := set(orphans)):
        return
    # The jobs between two looks at the rows: a job ends only after its rows are gone.
    clearing = Outbox.objects.filter(handler=delete_reactions.name)
    suspects.difference_update(*(job.payload["post_ids"] for job in clearing))
    for id in suspects.intersection(orphans.all()):
        repair = partial(outbox.enqueue, delete_reactions, post_ids=[id])
        yield Difference(outbox.SITE, f"post {id}", "it is gone, and its reposts are not", repair)
