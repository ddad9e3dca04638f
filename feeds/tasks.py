from contextlib import suppress

from celery import shared_task

from core.redis.client import Unavailable
from feeds.posts import view_counts


@shared_task
def flush_views() -> None:
    with suppress(Unavailable):
        if view_counts.flush_views():
            flush_views.delay()
