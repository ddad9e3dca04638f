"""Every change to the counts. Call these inside `outbox.atomic`, with the accounts locked."""

from collections.abc import Collection, Iterable
from datetime import datetime
from random import randrange
from typing import Literal, NamedTuple

from django.conf import settings

from accounts.models import FollowerBucket, UserStat
from accounts.signals import counts_changed
from core.db import sql

BUCKETS = 32

CounterName = Literal["followers", "following", "posts"]
_COLUMNS = {"followers": "follower_count", "following": "following_count", "posts": "post_count"}


class Change(NamedTuple):
    """What to add to one account's counts."""

    account_id: int
    followers: int = 0
    following: int = 0
    posts: int = 0
    posted_at: datetime | None = None


class Versions(NamedTuple):
    followers: int | None
    """A hot account's followers have none."""
    following: int | None


# One statement for any number of accounts. The rows are locked in id order, or A following B would
# deadlock with B following A. A hot account's row is left alone if only its followers change.
# GREATEST keeps a count that raw SQL has left too low from refusing an unfollow.
_ADD = """
    WITH change AS (
        SELECT * FROM unnest(
            (SELECT %s::bigint[]), (SELECT %s::bigint[]), (SELECT %s::bigint[]),
            (SELECT %s::bigint[]), (SELECT %s::timestamptz[])
        ) AS change (account_id, followers, following, posts, posted_at)
    ), locked AS (
        SELECT change.*, is_hot AS was_hot FROM user_stat JOIN change ON user_id = account_id
        WHERE OWNED(user_id) AND (NOT is_hot OR following <> 0 OR posts <> 0)
        ORDER BY user_id FOR UPDATE OF user_stat
    )
    UPDATE user_stat SET
        follower_count = GREATEST(follower_count + followers * (NOT was_hot)::int, 0),
        following_count = GREATEST(following_count + following, 0),
        post_count = GREATEST(post_count + posts, 0),
        last_post_at = GREATEST(last_post_at, posted_at),
        followers_version = followers_version + (followers <> 0)::int,
        following_version = following_version + (following <> 0)::int,
        is_hot = was_hot OR follower_count + followers >= %s
    FROM locked WHERE OWNED(user_id) AND user_id = account_id
    RETURNING user_id, was_hot, CASE WHEN NOT is_hot THEN followers_version END, following_version
"""
_ADD_TO_BUCKETS = """
    INSERT INTO follower_bucket AS bucket (user_id, slot, followers)
    SELECT user_id, slot, followers
    FROM user_stat JOIN unnest(%s::bigint[], %s::int[], %s::bigint[])
    AS change (user_id, slot, followers)
    USING (user_id) WHERE OWNED(user_id) AND is_hot ORDER BY user_id
    ON CONFLICT (user_id, slot) DO UPDATE SET followers = bucket.followers + excluded.followers
    RETURNING user_id
"""
# `User.objects.bulk_create` makes accounts without a row here.
_CREATE = """
    INSERT INTO user_stat (user_id) SELECT id FROM account WHERE id = ANY(%s::bigint[]) ORDER BY id
    ON CONFLICT DO NOTHING
"""


def create(account_ids: Iterable[int]) -> None:
    sql.execute(_CREATE, [list(account_ids)])


def add(changes: Collection[Change]) -> dict[int, Versions]:
    """Apply one change to each account, and return the versions that its two lists now have.

    Call it once in a transaction: a second call would lock its rows out of order.
    """
    counts_changed.send(UserStat, account_ids=[change.account_id for change in changes])
    versions = _add(changes)
    if missed := [change for change in changes if change.account_id not in versions]:
        create(change.account_id for change in missed)
        versions |= _add(missed)
    return {change.account_id: Versions(None, None) for change in changes} | versions


def _add(changes: Collection[Change]) -> dict[int, Versions]:
    rows = sql.write_owned(_ADD, changes, settings.SOCIALGRAPH_HOT_FOLLOWERS)
    versions = {id: Versions(*pair) for id, _, *pair in rows}
    counted = {id for id, was_hot, *_ in rows if not was_hot}
    slot = randrange(BUCKETS)
    hot = [(id, slot, gain) for id, gain, *_ in changes if gain and id not in counted]
    for (id,) in sql.write_owned(_ADD_TO_BUCKETS, hot):
        versions.setdefault(id, Versions(None, None))
    return versions


def correct(account_id: int, counter: CounterName, count: int) -> None:
    """Overwrite a count, under the account's exclusive lock. The lists' versions stay."""
    create([account_id])
    stat = UserStat.objects.filter(user_id=account_id)
    stat.update(**{_COLUMNS[counter]: count})
    if counter == "followers":
        FollowerBucket.objects.filter(user_id=account_id).delete()
        stat.filter(follower_count__gte=settings.SOCIALGRAPH_HOT_FOLLOWERS).update(is_hot=True)
    counts_changed.send(UserStat, account_ids=[account_id])


def create_in_bulk(counts: str) -> None:
    """Store a query's rows, `(account id, followers, following)`, for accounts that are new."""
    statement = f"""
        INSERT INTO user_stat (user_id, follower_count, following_count, is_hot)
        SELECT *, followers >= %(hot)s FROM ({counts}) AS counts (id, followers, following)
    """
    sql.execute(statement, {"hot": settings.SOCIALGRAPH_HOT_FOLLOWERS})
