"""Closes a day: notes each follower count that has changed, and has the sketches rebuilt."""

from accounts.counts.selectors import hot_account_ids, read_counts
from accounts.models import User
from feeds.insights.audience import request_sketches
from feeds.models import FollowerSketch
from socialgraph.core import outbox, sql

BATCH = 5_000

_NOTE_FOLLOWERS = """
    INSERT INTO daily_figures (account_id, day, followers)
    SELECT user_id, %s, followers
    FROM unnest(%s::bigint[], %s::bigint[]) AS counts (user_id, followers)
    WHERE followers <> coalesce((
        SELECT followers FROM daily_figures WHERE account_id = user_id AND followers IS NOT NULL
        ORDER BY day DESC LIMIT 1
    ), 0) ORDER BY user_id
    ON CONFLICT (account_id, day) DO UPDATE SET followers = excluded.followers
"""


def close_day(cursor: int | None, *, day: str) -> int | None:
    """The cursor is the last account id that is done."""
    users = User.objects.filter(pk__gt=cursor or 0).order_by("pk")
    if not (ids := list(users.values_list("pk", flat=True)[:BATCH])):
        return None
    counts = read_counts(ids)
    followers = [each.followers for each in counts.values()]
    sql.execute(_NOTE_FOLLOWERS, [day, sql.id_array(counts), sql.id_array(followers)])
    sketched = FollowerSketch.objects.filter(pk__in=ids).values_list("pk", flat=True)
    with outbox.atomic(outbox.SITE):
        request_sketches({*sketched, *set(hot_account_ids()).intersection(ids)})
    return ids[-1]


CLOSE_DAY = outbox.Handler("feeds.close_day", close_day)
