"""Marks the notifications that a block, an endless mute or a suspension hides."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain

from core import outbox
from core.db import locks, sql
from core.differences import Difference
from core.outbox import jobs
from feeds.news import UnreadChanged

BATCH = 1_000
Key = tuple[int, str, int]
"""Of one of an actor's notifications: its recipient, kind and post."""

# Whoever lifts it waits for this lock, and so finds every row that was marked on its account.
IS_SILENCED = """(
    EXISTS (SELECT FROM block WHERE account_id = {to} AND target_id = {by} FOR SHARE)
    OR EXISTS (SELECT FROM block WHERE account_id = {by} AND target_id = {to} FOR SHARE)
    OR EXISTS (
        SELECT FROM mute WHERE account_id = {to} AND target_id = {by}
        AND hides_notifications AND expires_at IS NULL FOR SHARE
    )
)"""
# It holds still under the actor's lock. The site's own notifications name their recipient.
_SUSPENDED = (
    "({to} <> {by} AND EXISTS (SELECT FROM account WHERE id = {by} AND state <> 'present'))"
)
_IS_HIDDEN = f"({_SUSPENDED} OR {IS_SILENCED})"
_OF_PAIR = _IS_HIDDEN.format(to="%(to)s", by="%(by)s")
_OF_ACTOR = _IS_HIDDEN.format(to="recipient_id", by="%(by)s")
# ANY with ORDER BY holds the planner to the index of a pair, which has the wrong ones together.
_CORRECT = f"""
    UPDATE notification SET is_silenced = {_OF_PAIR} WHERE id = ANY(ARRAY(
        SELECT id FROM notification WHERE actor_id = ANY(ARRAY[%(by)s::bigint])
        AND recipient_id = %(to)s AND is_silenced = (SELECT NOT {_OF_PAIR})
        ORDER BY actor_id DESC, is_silenced DESC, id DESC LIMIT %(size)s
    ))
"""
_NEXT_OF_ACTOR = """
    SELECT id, recipient_id, kind, post_id FROM notification
    WHERE actor_id = %s AND (recipient_id, kind, post_id) > (%s, %s, %s)
    ORDER BY recipient_id, kind, post_id LIMIT (SELECT %s)
"""
_CORRECT_THESE = f"""
    UPDATE notification SET is_silenced = NOT is_silenced
    WHERE id = ANY(%(ids)s::bigint[]) AND is_silenced <> {_OF_ACTOR} RETURNING recipient_id
"""
_WITH_ANY = """
    SELECT * FROM unnest(%s::bigint[], %s::bigint[]) AS pair (told_id, by_id) WHERE EXISTS (
        SELECT FROM notification WHERE actor_id = by_id AND recipient_id = told_id OFFSET 0
    )
"""
_WRONG = f"""
    SELECT * FROM (
        SELECT DISTINCT recipient_id, actor_id FROM notification
        WHERE is_silenced AND recipient_id = ANY(%s::bigint[])
    ) AS pair WHERE NOT {_IS_HIDDEN.format(to="recipient_id", by="actor_id")}
"""


def reconsider(keys: Collection[tuple[int, int]]) -> None:
    """Inside a write that changed the blocks or mutes between these accounts."""
    both_ways = {*keys, *(key[::-1] for key in keys)}
    for account_id, actor_id in sql.rows(_WITH_ANY, sql.id_columns(both_ways)):
        outbox.enqueue(correct, account_id=account_id, actor_id=actor_id)


@outbox.handler("feeds.silence", inline_batches=1)
def correct(progress: int | None, *, account_id: int, actor_id: int) -> int | None:
    """Newest first, so that a list that comes back begins as it should."""
    with outbox.atomic(account_id):
        locks.acquire(shared=[actor_id])
        if corrected := sql.execute(_CORRECT, {"to": account_id, "by": actor_id, "size": BATCH}):
            outbox.spread(UnreadChanged(account_id))
    return outbox.AGAIN if corrected == BATCH else None


@outbox.handler("feeds.silence_actor", inline_batches=1)
def apply_account_state(progress: Key | None, *, account_id: int) -> Key | None:
    """After a suspension or its end. `progress` is the last of its notifications that is done."""
    with outbox.atomic(account_id):
        locks.acquire(shared=[account_id])
        batch = sql.rows(_NEXT_OF_ACTOR, [account_id, *(progress or (0, "", 0)), BATCH])
        ids = sql.id_array(row[0] for row in batch)
        corrected = sql.rows(_CORRECT_THESE, {"by": account_id, "ids": ids})
        outbox.spread(*(UnreadChanged(id) for (id,) in set(corrected)))
    return batch[-1][1:] if len(batch) == BATCH else None


def wrongly_silenced(account_ids: Sequence[int]) -> Iterator[Difference]:
    found = sql.rows(_WRONG, [sql.id_array(account_ids)])
    awaited = jobs.awaited_among(chain(*found)) if found else set()
    for id, actor_id in found:
        if awaited.isdisjoint([id, actor_id]):
            repair = partial(outbox.enqueue, correct, account_id=id, actor_id=actor_id)
            yield Difference(
                id, f"notifications of {id}", f"those by {actor_id} are hidden", repair
            )
