"""Counts what is rising, by distinct people, so that no one account can lift anything."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from math import sqrt

from django.db import transaction
from django.utils import timezone

from core.db import locks, sql
from feeds.models import IS_OPEN_SQL, PostTrend, TagTrend
from feeds.posts.services.ids import first_id_at
from feeds.tags.selectors import HISTORY_DAYS, IS_FOR_VISITORS

FEWEST_PEOPLE = 3
DAY = timedelta(days=1)
# A post can rise for this long, and its people count for half as much after each `HALF_LIFE`.
POST_AGE, HALF_LIFE = timedelta(days=2), timedelta(hours=12)
# People are counted for so many posts, those with the most reactions, and so many by one author.
POSTS_COUNTED, POSTS_BY_EACH = 500, 3

_USES = f"""
    FROM hashtag JOIN post ON post.id = post_id JOIN account ON account.id = author_id
    WHERE post_id >= %(first_id)s AND post.id >= %(first_id)s AND created_at >= %(since)s
    AND state = 'present' AND {IS_FOR_VISITORS}
"""
_BY_DAY = f"""
    SELECT name, (created_at AT TIME ZONE 'UTC')::date AS day, count(*), count(DISTINCT author_id)
    {_USES} GROUP BY name, day
"""
# Days that end now, so that midnight changes nothing.
_BY_AGE = f"""
    SELECT name, floor(extract(epoch FROM %(now)s - created_at) / 86400) > 0 AS is_earlier,
        count(DISTINCT (author_id, floor(extract(epoch FROM %(now)s - created_at) / 86400)))
    {_USES} GROUP BY name, is_earlier
"""
_IS_COUNTED = f"is_counted AND NOT is_relay AND {IS_OPEN_SQL}"
_REACTIONS = "like_count + repost_count + reply_count + quote_count"
_POSTS = f"""
    SELECT id, created_at, (
        SELECT count(*) FROM (
            SELECT account_id FROM post_like WHERE post_id = liveliest.id AND is_counted
            UNION SELECT author_id FROM post WHERE original_id = liveliest.id AND {_IS_COUNTED}
            UNION SELECT author_id FROM post WHERE parent_id = liveliest.id AND {_IS_COUNTED}
            UNION SELECT author_id FROM post WHERE quoted_id = liveliest.id AND {_IS_COUNTED}
        ) AS people WHERE account_id <> liveliest.author_id
    ) FROM (
        SELECT * FROM (
            SELECT post.id, author_id, created_at, {_REACTIONS} AS reactions,
                row_number() OVER (PARTITION BY author_id ORDER BY {_REACTIONS} DESC) AS number
            FROM post JOIN account ON account.id = author_id
            WHERE post.id >= %(first_id)s AND created_at >= %(since)s AND discoverable
            AND visibility = 'public' AND parent_id IS NULL AND warning = '' AND NOT sensitive
            AND {_REACTIONS} >= {FEWEST_PEOPLE}
        ) AS post WHERE number <= {POSTS_BY_EACH} ORDER BY reactions DESC LIMIT {POSTS_COUNTED}
    ) AS liveliest
"""


@transaction.atomic
def count(due_at: datetime | None = None) -> None:
    """Replace the last count. Readers see that one until this commits."""
    locks.take_turn("trends")
    now = timezone.now()
    TagTrend.objects.all().delete()
    TagTrend.objects.bulk_create(_tags(now), batch_size=1_000)
    PostTrend.objects.all().delete()
    PostTrend.objects.bulk_create(
        PostTrend(id, people, people * 0.5 ** ((now - created_at) / HALF_LIFE))
        for id, created_at, people in sql.rows(_POSTS, _since(now - POST_AGE))
        if people >= FEWEST_PEOPLE
    )


def _tags(now: datetime) -> Iterator[TagTrend]:
    today = now.astimezone(UTC).date()
    days = [today - age * DAY for age in range(HISTORY_DAYS)]
    daily: defaultdict[str, dict[date, list[int]]] = defaultdict(dict)
    for name, day, *counts in sql.rows(_BY_DAY, _since(datetime.combine(days[-1], time(), UTC))):
        daily[name][day] = counts
    by_age = sql.rows(_BY_AGE, _since(now - HISTORY_DAYS * DAY) | {"now": now})
    people = {(name, is_earlier): number for name, is_earlier, number in by_age}
    for name, own in daily.items():
        lately, earlier = people.get((name, False), 0), people.get((name, True), 0)
        yield TagTrend(
            name=name,
            day=today,
            daily_posts=[own.get(day, (0, 0))[0] for day in days],
            daily_people=[own.get(day, (0, 0))[1] for day in days],
            people=lately,
            score=_rise(lately, usual=earlier / (HISTORY_DAYS - 1)),
        )


def _rise(people: int, *, usual: float) -> float:
    """By how many standard deviations a day lies above the usual, if by more than one."""
    deviations = (people - usual) / sqrt(usual + 1)
    return deviations if people >= FEWEST_PEOPLE and deviations > 1 else 0


def _since(start: datetime) -> dict[str, object]:
    return {"first_id": first_id_at(start), "since": start}
