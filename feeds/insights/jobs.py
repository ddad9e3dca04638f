"""Closes a day: notes each follower count that has changed, and has the sketches rebuilt."""

from collections import Counter
from datetime import UTC, date, datetime, time, timedelta

from django.db.models import Count
from django.db.models.functions import TruncDate

from accounts.counts.selectors import hot_account_ids, read_counts
from accounts.models import User
from core import outbox
from core.db import sql
from feeds.insights.audience import request_sketches
from feeds.models import FollowerSketch
from follows.models import Follow

BATCH = 5_000

_NOTE_FOLLOWERS = """
    INSERT INTO daily_figures (account_id, day, followers)
    SELECT user_id, %(day)s, followers
    FROM unnest(%(ids)s::bigint[], %(followers)s::bigint[]) AS counts (user_id, followers)
    WHERE followers <> coalesce((
        SELECT followers FROM daily_figures WHERE account_id = user_id AND followers IS NOT NULL
        AND day <= %(day)s ORDER BY day DESC LIMIT 1
    ), 0) ORDER BY user_id
    ON CONFLICT (account_id, day) DO UPDATE SET followers = excluded.followers
"""


@outbox.handler("feeds.close_day")
def close_day(progress: int | None, *, day: str, days: int = 1) -> int | None:
    """Close `days` days, from `day` on. `progress` is the last account id that is done."""
    users = User.objects.filter(pk__gt=progress or 0).order_by("pk")
    if not (ids := list(users.values_list("pk", flat=True)[:BATCH])):
        return None
    _note_followers(ids, date.fromisoformat(day), days)
    sketched = FollowerSketch.objects.filter(pk__in=ids).values_list("pk", flat=True)
    with outbox.atomic(outbox.SITE):
        request_sketches({*sketched, *set(hot_account_ids()).intersection(ids)})
    return ids[-1]


def _note_followers(ids: list[int], first: date, days: int) -> None:
    """A closing that is late leaves each later follow to the day on which it began."""
    counts = read_counts(ids)
    gained = _gained_after(first, list(counts))
    followers = {id: each.followers for id, each in counts.items()}
    for (id, _), number in gained.items():
        followers[id] -= number
    for day in (first + timedelta(days=ahead) for ahead in range(days)):
        followers = {id: number + gained[id, day] for id, number in followers.items()}
        # A follow that began between the two reads was taken off, but never counted.
        noted = sql.id_array(max(number, 0) for number in followers.values())
        sql.execute(
            _NOTE_FOLLOWERS, {"day": day, "ids": sql.id_array(followers), "followers": noted}
        )


def _gained_after(day: date, ids: list[int]) -> Counter[tuple[int, date]]:
    """How many of each account's followers came on each later day."""
    end = datetime.combine(day + timedelta(days=1), time(), UTC)
    if datetime.now(UTC) < end:
        return Counter()
    later = Follow.objects.filter(followee_id__in=ids, created_at__gte=end)
    by_day = later.values_list("followee_id", TruncDate("created_at", tzinfo=UTC))
    return Counter({(id, on): number for id, on, number in by_day.annotate(Count("pk"))})


def start_closing(due_at: datetime) -> None:
    """Close the day on which it was due, and any that have been missed since."""
    missed = (datetime.now(UTC) - due_at).days
    with outbox.atomic(outbox.SITE):
        outbox.enqueue(close_day, day=due_at.date().isoformat(), days=1 + missed)
