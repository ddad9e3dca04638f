from contextlib import suppress
from datetime import UTC, datetime

from feeds.insights import viewing
from feeds.insights.nightly import CLOSE_DAY
from feeds.media.services import DISCARD_EXPIRED
from socialgraph.celery import app
from socialgraph.core import outbox
from socialgraph.core.cache.client import Unavailable


def discard_unused_images(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(DISCARD_EXPIRED)


@app.task
def flush_views() -> None:
    with suppress(Unavailable):
        if viewing.flush_views():
            flush_views.delay()


def close_day(due_at: datetime) -> None:
    """The day on which it was due, and any that have been missed since."""
    missed = (datetime.now(UTC) - due_at).days
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(CLOSE_DAY, day=due_at.date().isoformat(), days=1 + missed)
