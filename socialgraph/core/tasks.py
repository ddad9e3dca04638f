"""Celery's messages carry no work of their own, so losing or repeating one is harmless."""

from contextlib import suppress

from socialgraph.celery import app
from socialgraph.core import schedule
from socialgraph.core.cache.client import Unavailable
from socialgraph.core.outbox import effects, jobs


@app.task
def drain(queue: str) -> None:
    if not jobs.drain(queue):
        jobs.nudge(queue)


@app.task
def sweep() -> None:
    """Pick up whatever a dead process, a lost message or a failure left in the outbox.

    Then start the scheduled runs that are due.
    """
    for queue in jobs.due().values_list("queue", flat=True).distinct():
        jobs.nudge(queue)
    with suppress(Unavailable):
        effects.replay_all()
    schedule.start_due_runs()
