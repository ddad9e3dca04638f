"""Celery's messages carry no work of their own, so losing or repeating one is harmless."""

from contextlib import suppress

from celery import shared_task

from core.outbox import invalidations, jobs, schedule
from core.redis.client import Unavailable


@shared_task
def drain(queue: str) -> None:
    if not jobs.drain(queue):
        jobs.wake_worker(queue)


@shared_task
def sweep() -> None:
    """Pick up whatever a dead process, a lost message or a failure left in the outbox.

    Then start the scheduled runs that are due.
    """
    for queue in jobs.due().values_list("queue", flat=True).distinct():
        jobs.wake_worker(queue)
    with suppress(Unavailable):
        invalidations.replay_all()
    schedule.start_due_runs()
