from contextlib import suppress

from celery import shared_task

from follows.discovery import falkor, replication


@shared_task
def watch_graph() -> None:
    with suppress(falkor.Unavailable):
        replication.rebuild_if_lost()
