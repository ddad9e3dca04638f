import os

from celery import Celery
from celery.beat import PersistentScheduler
from celery.signals import task_prerun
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


@task_prerun.connect
def check_connections(**kwargs: object) -> None:
    """As before a request, so that a worker outlives a restart of PostgreSQL."""
    close_old_connections()
