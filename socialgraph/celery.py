import os
import signal
import time
from threading import Thread
from typing import Any

from celery import Celery
from celery.beat import PersistentScheduler
from celery.signals import task_prerun, worker_ready
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "socialgraph.settings")
# Celery would load every view for Django's checks, and then ignore what they find.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("socialgraph")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # The apps reach it as `current_app`, on any thread.
app.autodiscover_tasks()


class Beat(PersistentScheduler):
    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery's own wakes 10 ms early and spins, which is a quarter of an idle site's work."""
        return n


@worker_ready.connect
def end_with_beat(*, sender: Any, **kwargs: object) -> None:
    """With `--beat`, beat is a child process, and Celery would go on without it."""

    def watch() -> None:
        while beat.is_alive():
            time.sleep(1)
        os.kill(os.getpid(), signal.SIGTERM)

    if beat := sender.controller.beat:
        Thread(target=watch, daemon=True).start()


@task_prerun.connect
def check_connections(**kwargs: object) -> None:
    """As before a request, so that a worker outlives a restart of PostgreSQL."""
    close_old_connections()
