from contextlib import suppress

from follows.discovery import falkor, replication
from socialgraph.celery import app


@app.task
def watch_graph() -> None:
    with suppress(falkor.Unavailable):
        replication.rebuild_if_lost()
