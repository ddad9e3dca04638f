"""What the site keeps only for a while, and the job that removes it. Nothing written is here."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant

from core import outbox
from feeds.models import DailyFigures, Notification, PostTally
from socialgraph.integrations.models import Delivery
from socialgraph.operations.models import ReconcileRun
from socialgraph.push.models import PushSubscription

BATCH = 1_000


class Lifetime(NamedTuple):
    days: int
    ended: Callable[[datetime], QuerySet[Any]]
    """The rows whose time was up at that moment."""


def _oldest(rows: QuerySet[Notification], before: datetime) -> QuerySet[Notification]:
    """Ids rise with time, which spares the largest table an index on it."""
    first = rows.order_by("pk").values("pk")[:BATCH]
    return Notification.objects.filter(pk__in=first, created_at__lt=before)


def _outdated_figures(before: datetime) -> QuerySet[DailyFigures]:
    """A count of followers holds until the next one, so the last before that day stays."""
    old = DailyFigures.objects.filter(day__lt=before)
    later = old.filter(account=OuterRef("account"), day__gt=OuterRef("day")).exclude(followers=None)
    return old.filter(Exists(later) | Q(followers=None))


def _unused_apps(before: datetime) -> QuerySet[Any]:
    """Anyone can register one. `updated` is when it last lost a token."""
    in_use = [
        Exists(model.objects.filter(application=OuterRef("pk"))) for model in (AccessToken, Grant)
    ]
    apps: QuerySet[Any] = Application.objects.filter(updated__lt=before).exclude(
        in_use[0] | in_use[1]
    )
    return apps


def _signed_out_browsers(now: datetime) -> QuerySet[PushSubscription]:
    session = Session.objects.filter(pk=OuterRef("session_key"), expire_date__gte=now)
    return PushSubscription.objects.exclude(session_key=None).exclude(Exists(session))


_OF_BELLS = Notification.objects.filter(kind=Notification.Kind.POST)
# Jobs store these names.
LIFETIMES = {
    "bells": Lifetime(30, lambda at: _oldest(_OF_BELLS, at)),
    "notifications": Lifetime(365, lambda at: _oldest(Notification.objects.all(), at)),
    "tallies": Lifetime(200, lambda at: PostTally.objects.filter(day__lt=at)),
    "figures": Lifetime(90, _outdated_figures),
    "sessions": Lifetime(0, lambda at: Session.objects.filter(expire_date__lt=at)),
    "browsers": Lifetime(0, _signed_out_browsers),
    "grants": Lifetime(0, lambda at: Grant.objects.filter(expires__lt=at)),
    "apps' tokens": Lifetime(365, lambda at: AccessToken.objects.filter(user=None, created__lt=at)),
    "apps": Lifetime(365, _unused_apps),
    "deliveries": Lifetime(7, lambda at: Delivery.objects.filter(created_at__lt=at)),
    "reconcile runs": Lifetime(90, lambda at: ReconcileRun.objects.filter(finished_at__lt=at)),
}


def start_expiring(due_at: datetime) -> None:
    with outbox.atomic(outbox.SITE):
        for name in LIFETIMES:
            outbox.enqueue(expire, name=name)


@outbox.handler("site.expire")
def expire(progress: int | str | None, *, name: str) -> int | str | None:
    """`progress` is the last key that is done, so that no batch passes the rows that stay again."""
    days, ended = LIFETIMES[name]
    rows = ended(timezone.now() - timedelta(days=days))
    ahead = rows if progress is None else rows.filter(pk__gt=progress)
    keys: list[int | str] = list(ahead.order_by("pk").values_list("pk", flat=True)[:BATCH])
    rows.filter(pk__in=keys).delete()
    return keys[-1] if len(keys) == BATCH else None
