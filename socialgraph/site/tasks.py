from datetime import datetime

from socialgraph.core import outbox
from socialgraph.site.digest.effects import SEND_DIGESTS
from socialgraph.site.models import ReconcileRun
from socialgraph.site.reconcile import services
from socialgraph.site.webhooks.effects import discard_old


def reconcile(due_at: datetime) -> None:
    """The nightly run, unless one that repairs is still under way."""
    if not ReconcileRun.objects.filter(repairs=True, finished_at=None).exists():
        services.start(ReconcileRun())


def send_digests(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(SEND_DIGESTS)


def discard_old_deliveries(due_at: datetime) -> None:
    discard_old()
