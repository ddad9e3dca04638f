from contextlib import suppress
from datetime import datetime

from follows.discovery import falkor, replication
from follows.transfer.people.services import discard_old
from socialgraph.celery import app


@app.task
def watch_graph() -> None:
    with suppress(falkor.Unavailable):
        replication.rebuild_if_lost()


def discard_old_imports(due_at: datetime) -> None:
    discard_old()
