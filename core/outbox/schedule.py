"""Starts the runs of `SOCIALGRAPH_SCHEDULE`, each once, however late.

SQL holds the time at which each is next due. That time moves on in the transaction that puts the
run in the outbox, so no message decides whether it happens.
"""

from datetime import UTC, datetime, time, timedelta
from itertools import count, product
from typing import Any

from celery.schedules import crontab
from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string

from core import outbox
from core.db import locks
from core.models import ScheduledRun


def start_due_runs() -> None:
    """Start each run that is due, once however often it was missed. A new one waits."""
    with outbox.atomic(outbox.SITE):
        if not locks.try_turn("schedule"):
            return
        stored, now = ScheduledRun.objects.in_bulk(field_name="name"), timezone.now()
        for name, (_, cron) in settings.SOCIALGRAPH_SCHEDULE.items():
            run = stored.get(name) or ScheduledRun(name=name)
            if run.pk and run.due_at <= now:
                outbox.enqueue(run_scheduled, name=name, due_at=run.due_at.isoformat())
                run.started_at = now
            # This clock may be behind the one that started it last.
            due_at = next_time(cron, after=max(now, run.started_at or now))
            if run.due_at != due_at:
                run.due_at = due_at
                run.save()


def next_time(cron: crontab, *, after: datetime) -> datetime:
    """The next time that a schedule names, in UTC. Celery's answer depends on the present too."""
    fields: Any = cron  # Its stub leaves them out.
    days = (after.astimezone(UTC).date() + timedelta(days=ahead) for ahead in count())
    times = (
        datetime.combine(day, time(hour, minute), UTC)
        for day in days
        if day.month in fields.month_of_year
        and day.day in fields.day_of_month
        and day.isoweekday() % 7 in fields.day_of_week
        for hour, minute in product(sorted(fields.hour), sorted(fields.minute))
    )
    return next(at for at in times if at > after)


@outbox.handler("core.run_scheduled")
def run_scheduled(progress: None, *, name: str, due_at: str) -> None:
    """Call the run's function with the first time at which it was due. Its SQL commits once."""
    function, _ = settings.SOCIALGRAPH_SCHEDULE[name]
    import_string(function)(datetime.fromisoformat(due_at))
