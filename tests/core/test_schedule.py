from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from celery.schedules import crontab
from django.db import connection
from django.utils import timezone

from core.models import Outbox, ScheduledRun
from core.outbox import schedule
from core.tasks import sweep
from feeds.models import DailyFigures, Image
from follows.models import Follow
from socialgraph.operations.models import ReconcileRun
from tests.support import stores
from tests.support.images import upload
from tests.support.people import Api, follow, make_users


@pytest.fixture
def overdue():
    """Each run was due an hour ago, when nothing was there to start it."""
    sweep()
    ScheduledRun.objects.update(due_at=timezone.now() - timedelta(hours=1))


def started():
    return sorted(
        Outbox.objects.filter(handler=schedule.run_scheduled.name).values_list(
            "payload__name", flat=True
        )
    )


def test_a_site_starts_nothing_at_its_first_sweep(settings):
    sweep()

    assert not Outbox.objects.exists()
    assert {run.name for run in ScheduledRun.objects.all()} == set(settings.SOCIALGRAPH_SCHEDULE)


def test_an_admin_starts_a_run_ahead_of_its_time(admin):
    sweep()
    run = ScheduledRun.objects.get(name="lifetimes")

    admin.post("/admin/core/scheduledrun/", {"action": "start", "_selected_action": run.pk})
    sweep()

    assert started() == ["lifetimes"]
    assert ScheduledRun.objects.get(pk=run.pk).due_at == run.due_at


def test_each_missed_run_starts_once_however_many_sweep(overdue, settings):
    def sweep_twice(_):
        sweep()
        sweep()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(sweep_twice, range(4)))

    assert started() == sorted(settings.SOCIALGRAPH_SCHEDULE)
    stores.run_jobs()
    assert ReconcileRun.objects.get().finished_at


def test_real_workers_make_up_for_lost_messages(overdue, alice, start_celery, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    upload(Api(alice))
    Image.objects.update(created_at=timezone.now() - timedelta(days=2))
    ScheduledRun.objects.filter(name="images").update(due_at=timezone.now() + timedelta(hours=1))
    sweep()
    stores.broker.flushall()
    ScheduledRun.objects.filter(name="images").update(due_at=timezone.now())

    start_celery(beat=True)

    stores.eventually(lambda: not (Image.objects.exists() or Outbox.objects.exists()))
    assert ReconcileRun.objects.get().finished_at


def test_a_clock_that_is_behind_repeats_no_run(settings):
    settings.SOCIALGRAPH_SCHEDULE = {"reconcile": ("unused", crontab())}
    ahead = timezone.now() + timedelta(minutes=5)
    ScheduledRun.objects.create(name="reconcile", started_at=ahead, due_at=ahead)

    sweep()

    assert ScheduledRun.objects.get().due_at > ahead


def test_a_changed_time_applies_at_once_and_starts_nothing(settings):
    for month in (1, 7):
        yearly = crontab.from_string(f"0 0 1 {month} *")
        settings.SOCIALGRAPH_SCHEDULE = {"reconcile": ("unused", yearly)}
        sweep()
        assert (ScheduledRun.objects.get().due_at.month, started()) == (month, [])


def test_days_that_are_closed_late_get_their_own_counts(alice):
    closing = timezone.now().replace(hour=23, minute=50, second=0, microsecond=0)
    for fan, days_ago in zip(make_users(4), (4, 4, 2, 0), strict=True):
        follow(fan, alice)
        Follow.objects.filter(follower=fan).update(created_at=timezone.now() - timedelta(days_ago))
    ScheduledRun.objects.create(name="insights", due_at=closing - timedelta(days=4))

    sweep()
    stores.run_jobs()

    days = Api(alice).get("insights")["days"]
    assert [day["followers"] for day in days[-6:]] == [0, 2, 2, 3, 3, 4]
    assert DailyFigures.objects.earliest("day").day == closing.date() - timedelta(days=4)
