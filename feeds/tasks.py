from contextlib import suppress

from celery import shared_task

from core.redis.client import Unavailable
from feeds.polls import ending
from feeds.posts import view_counts
from feeds.posts.scheduled import services as scheduled


@shared_task
def flush_views() -> None:
    with suppress(Unavailable):
        if view_counts.flush_views():
            flush_views.delay()


@shared_task
def start_what_is_due() -> None:
    scheduled.start_due()
    ending.start_due()
