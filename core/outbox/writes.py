"""The transaction of a write, and what follows its commit."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.db import transaction
from django.utils import timezone

from core.batches import batched
from core.db import recovery, sql
from core.models import Outbox, Queue
from core.outbox import holds, invalidations, jobs
from core.outbox.news import News, rows_for
from core.redis import client
from core.redis.calls import Call

T = TypeVar("T")

# The owner of work that belongs to no one account.
SITE = 0

_INSERT = """
    INSERT INTO outbox
        (account_id, queue, handler, payload, created_at, run_at, failures, last_error)
    SELECT (row->>0)::bigint, row->>1, row->>2, row->3, due_at, due_at, 0, ''
    FROM jsonb_array_elements(%(rows)s::jsonb) AS row,
    LATERAL (SELECT %(now)s::timestamptz + (row->>4)::int * interval '1 s') AS job (due_at)
    RETURNING id
"""


@dataclass
class _Write:
    account_id: int
    stale_keys: set[str] = field(default_factory=set)
    updates: list[Call] = field(default_factory=list)
    news: list[News] = field(default_factory=list)
    new_jobs: list[tuple[Outbox, jobs.Handler]] = field(default_factory=list)
    known: dict[Callable[[], Any], Any] = field(default_factory=dict)
    is_repeat: bool = False
    has_streamed_keys: bool = False

    def cache_rows(self, keys: Iterable[str]) -> Iterator[Outbox]:
        for batch in batched(keys, invalidations.KEYS_PER_ROW):
            yield Outbox(account_id=self.account_id, queue=Queue.CACHE, payload=batch)


_current: ContextVar[_Write] = ContextVar("the write under way")


@contextmanager
def atomic(account_id: int) -> Iterator[None]:
    """`transaction.atomic`, inside which the other functions of this module may be called.

    What they record is stored by one INSERT at the end of the block, under `account_id`. After the
    commit, and before the caller goes on, it is applied to the cache and a worker is woken.
    """
    write, outer = _Write(account_id), _current.get(None)
    with transaction.atomic():
        token = _current.set(write)
        try:
            yield
        finally:
            _current.reset(token)  # Before the commit, after which inline jobs begin writes.
        if outer:  # News must not overtake the outer write's invalidations.
            outer.news, write.news = outer.news + write.news, []
        keys = write.stale_keys.union(*(call.keys for call in write.updates))
        cache_rows = [*write.cache_rows(keys), *rows_for(account_id, write.news)]
        _insert([*cache_rows, *(row for row, _handler in write.new_jobs)])
        transaction.on_commit(lambda: _after_commit(write, cache_rows), robust=True)


def invalidate(keys: Iterable[str]) -> None:
    _current.get().stale_keys.update(keys)


def invalidate_streamed(keys: Iterable[str]) -> None:
    """As `invalidate`, for more keys than memory should hold."""
    for rows in batched(_current.get().cache_rows(keys), 100):
        _insert(rows)
    _current.get().has_streamed_keys = True


def update(call: Call) -> None:
    """Change keys in place. That is only a short cut: a replay deletes them instead."""
    _current.get().updates.append(call)


def spread(*news: News) -> None:
    """Tell every web process, for its streams."""
    _current.get().news += news


def enqueue(handler: jobs.Handler, **payload: Any) -> None:
    """A job belongs to the `account_id` in its payload, or else to the write's account."""
    write = _current.get()
    owner_id = payload.get("account_id", write.account_id)
    row = Outbox(account_id=owner_id, queue=handler.queue, handler=handler.name, payload=payload)
    write.new_jobs.append((row, handler))


def once(read: Callable[[], T]) -> T:
    """What `read` gives, asked once in a write however many of its receivers want it."""
    known = _current.get().known
    if read not in known:
        known[read] = read()
    result: T = known[read]
    return result


def mark_repeat() -> None:
    """Note that this write found part of its work already done.

    The write that did it may have committed and not yet reached the cache, so this one applies all
    pending invalidations before it is answered.
    """
    _current.get().is_repeat = True


def _insert(rows: Sequence[Outbox]) -> None:
    """As `bulk_create`, with which a follow is 11% slower in `bin/bench peers`."""
    if rows:
        values = [(r.account_id, r.queue, r.handler, r.payload, jobs.delay_of(r)) for r in rows]
        ids = sql.prepared(_INSERT, {"rows": json.dumps(values), "now": timezone.now()})
        for row, (id,) in zip(rows, sorted(ids), strict=True):  # Shards answer in any order.
            row.pk = id


def _after_commit(write: _Write, cache_rows: list[Outbox]) -> None:
    if recovery.is_in_doubt():  # Its rows stay, for whoever next finds the write whole.
        holds.hold_answer()
        return
    has_reached_cache = False
    try:
        with suppress(client.Unavailable):
            has_reached_cache = _reach_cache(write, cache_rows)
    finally:  # Also if PostgreSQL has failed since the commit.
        if not has_reached_cache:
            holds.hold_answer()
    jobs.start(write.new_jobs)


def _reach_cache(write: _Write, cache_rows: list[Outbox]) -> bool:
    """Apply all that the write's answer depends on, and say if that was done."""
    if write.has_streamed_keys:
        invalidations.replay_all()
    elif cache_rows:
        invalidations.apply(cache_rows, [*write.updates, *client.unlink(write.stale_keys)])
    # See `mark_repeat`. A write that changed nothing may always be one.
    return invalidations.replay() if write.is_repeat or not cache_rows else True
