from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from django.db.models import Count, Min, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.models import User
from core.models import Outbox, Queue
from core.outbox.jobs import PARKED
from core.redis import client
from core.web.admin import estimated_count
from core.web.charts import Chart
from feeds.models import PostTally
from feeds.posts.selectors.totals import post_total
from follows.models import Follow
from socialgraph.community.models import SignUpRequest
from socialgraph.moderation.models import Report
from socialgraph.operations.models import ReconcileRun

DAYS = 30


class QueueState(NamedTuple):
    queue: Queue
    depth: int
    lag_seconds: float
    """The age of its oldest row."""


@dataclass(frozen=True)
class Dashboard:
    accounts: int
    follows: int
    posts: int
    open_reports: int
    sign_up_requests: int
    new_accounts: Chart
    new_posts: Chart
    queues: list[QueueState]
    cache_is_up: bool
    hit_percentage: float | None
    last_run: ReconcileRun | None


def dashboard(*, for_superuser: bool) -> Dashboard:
    reports = Report.objects.filter(closed_at=None)
    days = [datetime.now(UTC).date() - timedelta(days=ago) for ago in reversed(range(DAYS))]
    joined = User.objects.filter(date_joined__gte=datetime.combine(days[0], time(), UTC))
    by_day = joined.values_list(TruncDate("date_joined", tzinfo=UTC)).annotate(number=Count("*"))
    posted = PostTally.objects.filter(day__gte=days[0]).values_list("day").annotate(Sum("posts"))
    try:
        cache_is_up, (hits, misses) = True, client.lookups()
    except client.Unavailable:
        cache_is_up, hits, misses = False, 0, 0
    return Dashboard(
        accounts=estimated_count(User.objects.all()),
        follows=estimated_count(Follow.objects.all()),
        posts=post_total(),
        open_reports=(reports if for_superuser else reports.exclude(Report.ABOUT_STAFF)).count(),
        sign_up_requests=SignUpRequest.objects.count(),
        new_accounts=_chart(days, dict(by_day)),
        new_posts=_chart(days, dict(posted)),
        queues=queue_states(),
        cache_is_up=cache_is_up,
        hit_percentage=100 * hits / (hits + misses) if hits + misses else None,
        last_run=last_reconcile(),
    )


def last_reconcile() -> ReconcileRun | None:
    return ReconcileRun.objects.exclude(finished_at=None).order_by("pk").last()


def queue_states() -> list[QueueState]:
    """Parked rows aside, or one of them would hide every later delay."""
    now = timezone.now()
    by_queue = (
        Outbox.objects.exclude(run_at=PARKED).filter(created_at__lte=now).values_list("queue")
    )
    rows = by_queue.annotate(Count("id"), Min("created_at"))
    found = {queue: (depth, (now - oldest).total_seconds()) for queue, depth, oldest in rows}
    return [QueueState(queue, *found.get(queue, (0, 0))) for queue in Queue]


def _chart(days: list[date], values: dict[date, int]) -> Chart:
    return Chart({day: values.get(day, 0) for day in days})
