from socialgraph.celery import app
from socialgraph.core import outbox
from socialgraph.site.digest.effects import SEND_DIGESTS
from socialgraph.site.models import ReconcileRun
from socialgraph.site.reconcile import services
from socialgraph.site.webhooks.effects import discard_old


@app.task
def reconcile() -> None:
    """The nightly run, unless one that repairs is still under way."""
    if not ReconcileRun.objects.filter(repairs=True, finished_at=None).exists():
        services.start(ReconcileRun())


@app.task
def send_digests() -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(SEND_DIGESTS)


@app.task
def discard_old_deliveries() -> None:
    discard_old()
