from datetime import UTC, datetime

import pytest
from celery.schedules import crontab

from core.outbox import schedule


@pytest.mark.parametrize(
    ("cron", "expected"),
    [
        ("30 3 * * *", "2027-01-01T03:30"),
        ("*/20 * * * *", "2026-12-31T03:40"),
        ("0 7 * * sun", "2027-01-03T07:00"),
        ("0 0 29 2 *", "2028-02-29T00:00"),
    ],
)
def test_the_next_time_is_strictly_later(cron, expected):
    after = datetime(2026, 12, 31, 3, 30, tzinfo=UTC)

    found = schedule.next_time(crontab.from_string(cron), after=after)

    assert found == datetime.fromisoformat(f"{expected}Z")
