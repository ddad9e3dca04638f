"""Background work: named handlers that Celery runs, one batch to a transaction."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from core.breakers import Breaker
from core.db import shards, sql
from core.models import Outbox, Queue
from core.outbox import holds

logger = logging.getLogger(__name__)

# A task hands its worker back after this long, so that no queue starves another.
DRAIN_SECONDS = 1
LONGEST_BACKOFF_SECONDS = 600
# After about a day of failures a row is parked, until an admin has it tried again.
MOST_FAILURES = 150
PARKED = datetime(9999, 1, 1, tzinfo=UTC)
# A write with more jobs than this, as for hundreds of accounts, leaves them all to the workers.
MOST_INLINE_JOBS = 20
# On Citus, how many of a queue's oldest jobs are tried for a free one: more than it has workers.
CLAIM_TRIES = 20
# The progress of a job that has more to do, and finds its next batch by itself.
AGAIN = 1

_TAKE_OVER = """
    DELETE FROM outbox WHERE OWNED(account_id) AND (account_id, id) IN (
        SELECT account_id, id FROM outbox WHERE OWNED(account_id) AND queue = %s AND handler = %s
        AND payload @> %s::jsonb AND id <> %s
        ORDER BY run_at LIMIT %s FOR UPDATE SKIP LOCKED
    ) RETURNING payload
"""


_running: ContextVar[int] = ContextVar("the row whose step is under way")
_handlers: dict[str, "Handler"] = {}


class Postponed(Exception):
    """What a whole queue depends on is down. No row is at fault, so the sweep just tries again."""


@dataclass(frozen=True)
class Later:
    """What a step returns to be run again, with the same progress, at that time."""

    at: datetime

    @classmethod
    def when_free(cls) -> Self:
        """For a step that found its turn taken."""
        return cls(timezone.now() + timedelta(seconds=1))


@dataclass(frozen=True)
class Handler:
    """A kind of job. Rows store its name, so renaming one needs a data migration.

    `step(progress, **payload)` does one batch and returns how far the job has come, or `None` when
    it is done. The first call gets `None`. A step's SQL commits together with its progress, and
    whatever else it does may happen again.
    """

    name: str
    step: Callable[..., Any]
    queue: Queue = Queue.DEFAULT
    inline_batches: int = 0
    """How many batches the writer runs itself, so that a small job is done before it answers."""
    goes_last: bool = False
    """Whether it waits until its account has no job of another kind."""
    wakes_worker: bool = True
    """Whether a new job is announced to the workers, or waits for the sweep."""
    delay_seconds: int = 0
    """How long after its write a job comes into being."""

    def left_to_workers(self) -> Self:
        """The same, for one job of which the writer should run no batch."""
        return replace(self, inline_batches=0)


def handler(
    name: str, queue: Queue = Queue.DEFAULT, **options: Any
) -> Callable[[Callable[..., Any]], Handler]:
    """Make a function the `step` of a `Handler`. The app's `ready` must import its module."""

    def register(step: Callable[..., Any]) -> Handler:
        _handlers[name] = Handler(name, step, queue, **options)
        return _handlers[name]

    return register


def delay_of(row: Outbox) -> int:
    return _handlers[row.handler].delay_seconds if row.queue != Queue.CACHE else 0


def due() -> QuerySet[Outbox]:
    return Outbox.objects.exclude(queue=Queue.CACHE).filter(run_at__lte=timezone.now())


def waiting() -> QuerySet[Outbox]:
    """The unfinished jobs that change rows."""
    return Outbox.objects.filter(queue=Queue.DEFAULT)


def awaited_among(account_ids: Iterable[int]) -> set[int]:
    """Those of these accounts that have such a job."""
    return set(waiting().filter(account_id__in=account_ids).values_list("account_id", flat=True))


def drain(queue: str) -> bool:
    """Work on a queue for a short while, and say if it ran dry.

    Jobs that arrive meanwhile are left to their own message or the sweep. Chasing them would break
    those that are meant to gather into batches of one or two.
    """
    deadline, began_at = time.monotonic() + DRAIN_SECONDS, timezone.now()
    with holds.deferred():  # Nobody awaits an answer.
        while run_next(due().filter(queue=queue, created_at__lte=began_at)):
            if time.monotonic() > deadline:
                return False
    return True


def run_next(rows: QuerySet[Outbox]) -> bool:
    """Run one batch of the free row that has waited longest, and say if there was one."""
    row = None
    try:
        with transaction.atomic():
            if row := _claim(rows.order_by("run_at")):
                _run_batch(row)
    except Postponed:
        return False
    except Exception as error:  # One bad row must not hold up its queue.
        if row is None:
            raise
        logger.exception("Outbox row %s failed", row)
        wait = timedelta(seconds=min(2**row.failures, LONGEST_BACKOFF_SECONDS))
        run_at = timezone.now() + wait if row.failures + 1 < MOST_FAILURES else PARKED
        _stored(row).update(failures=row.failures + 1, last_error=repr(error), run_at=run_at)
    return row is not None


def retry(rows: QuerySet[Outbox]) -> int:
    """Have those that failed tried again now, and say how many there were."""
    return rows.filter(failures__gt=0).update(failures=0, run_at=timezone.now())


def take_over(handler: Handler, limit: int, **payload: Any) -> list[Any]:
    """Inside a step: take over other jobs of its kind that have `payload`, and return theirs."""
    wanted = [handler.queue.value, handler.name, json.dumps(payload), _running.get(), limit]
    owners: list[list[int] | None] = [None]
    if shards.in_use():
        alike = Outbox.objects.filter(
            queue=handler.queue, handler=handler.name, payload__contains=payload
        )
        oldest = alike.order_by("run_at").values_list("account_id", flat=True)[:limit]
        owners = [[id] for id in set(oldest)]
    taken = [row for ids in owners for row in sql.rows(_TAKE_OVER, wanted, owner_ids=ids)]
    return [json.loads(each) for (each,) in taken]


def _claim(rows: QuerySet[Outbox]) -> Outbox | None:
    """The row lock is the claim: it ends with the process, however that dies."""
    free = rows.select_for_update(skip_locked=True)
    if not shards.in_use():
        return free.first()
    for _ in range(CLAIM_TRIES):
        if (oldest := rows.first()) is None:
            break
        if row := free.filter(account_id=oldest.account_id, pk=oldest.pk).first():
            return row
        # Its holder may have taken over any number of its like.
        rows = rows.exclude(handler=oldest.handler, payload=oldest.payload)
    return None


def _run_batch(row: Outbox) -> None:
    handler = _handlers[row.handler]
    _running.set(row.pk)
    if handler.goes_last and _has_other_work(row):
        _stored(row).update(run_at=timezone.now() + timedelta(seconds=DRAIN_SECONDS))
    elif (progress := handler.step(row.progress, **row.payload)) is None:
        _stored(row).delete()
    elif isinstance(progress, Later):
        _stored(row).update(run_at=progress.at)
    else:
        _stored(row).update(progress=progress, failures=0, last_error="", run_at=timezone.now())


def _has_other_work(row: Outbox) -> bool:
    return waiting().filter(account_id=row.account_id).exclude(handler=row.handler).exists()


def _stored(row: Outbox) -> QuerySet[Outbox]:
    return Outbox.objects.filter(account_id=row.account_id, pk=row.pk)


def start(new: Sequence[tuple[Outbox, Handler]]) -> None:
    """Set the jobs of a newly committed write going."""
    announced = [(row, handler) for row, handler in new if handler.wakes_worker]
    if len(announced) <= MOST_INLINE_JOBS:
        announced = [job for job in announced if _outlasts_inline_batches(*job)]
    for queue in {row.queue for row, _handler in announced}:
        wake_worker(queue)


def _outlasts_inline_batches(row: Outbox, handler: Handler) -> bool:
    return all(run_next(due() & _stored(row)) for _ in range(handler.inline_batches))


def wake_worker(queue: str) -> None:
    """Ask a worker to drain a queue now. If the message is lost, the sweep sends another."""
    if _breaker.is_open:
        return
    started_at = time.monotonic()
    try:
        current_app.send_task("core.tasks.drain", [queue], queue=queue, ignore_result=True)
    except OperationalError as error:
        _breaker.note_failure(started_at)
        logger.warning("The broker failed: %s", error)


def _ping_broker() -> None:
    with current_app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)


_breaker = Breaker(_ping_broker)
