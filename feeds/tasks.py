from contextlib import suppress
from datetime import UTC, datetime

from feeds.insights import viewing
from feeds.insights.nightly import CLOSE_DAY
from feeds.media.services import discard_expired
from socialgraph.celery import app
from socialgraph.core import outbox
from socialgraph.core.cache.client import Unavailable


@app.task
def discard_unused_images() -> None:
    discard_expired()


@app.task
def flush_views() -> None:
    with suppress(Unavailable):
        if viewing.flush_views():
            flush_views.delay()


@app.task
def close_day() -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(CLOSE_DAY, day=datetime.now(UTC).date().isoformat())
