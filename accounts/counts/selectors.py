from collections.abc import Sequence
from datetime import datetime

import msgspec

from accounts.models import LATEST_POSTERS, UserStat
from core.db import sql


class Counts(msgspec.Struct, frozen=True):
    followers: int = 0
    following: int = 0
    posts: int = 0
    last_post_at: datetime | None = None
    is_hot: bool = False


# One statement, or a correction that folds the buckets into the row could be counted twice.
_FOLLOWERS = """
    GREATEST(follower_count + CASE WHEN is_hot THEN (
        SELECT coalesce(sum(followers), 0) FROM follower_bucket
        WHERE OWNED(user_id) AND user_id = stat.user_id
    )::bigint ELSE 0 END, 0)
"""
READ = f"""
    SELECT user_id, {_FOLLOWERS} AS followers,
    following_count AS following, post_count AS posts, last_post_at, is_hot
    FROM user_stat AS stat
    WHERE OWNED(user_id) AND user_id = ANY((SELECT %(ids)s::bigint[])::bigint[])
"""
_MOST_FOLLOWED = f"""
    SELECT user_id FROM (
        SELECT user_id, {_FOLLOWERS} AS followers, post_count, last_post_at
        FROM user_stat AS stat ORDER BY fame DESC LIMIT %s
    ) AS famous WHERE followers > 0 OR post_count > 0
    ORDER BY followers DESC, last_post_at DESC NULLS LAST, user_id
"""


def read_counts(account_ids: Sequence[int]) -> dict[int, Counts]:
    rows = sql.prepared(READ, {"ids": sql.id_array(account_ids)}, owner_ids=account_ids)
    return {id: Counts(*counts) for id, *counts in rows}


def hot_account_ids() -> list[int]:
    return [id for (id,) in sql.prepared("SELECT user_id FROM user_stat WHERE is_hot", [])]


def most_followed_ids(limit: int) -> list[int]:
    """Most followed first, less those with neither a follower nor a post."""
    return [id for (id,) in sql.rows(_MOST_FOLLOWED, [limit])]


def latest_poster_ids(limit: int) -> list[int]:
    """Accounts by their last post. Those that have none follow, newest first."""
    return list(
        UserStat.objects.order_by(*LATEST_POSTERS).values_list("user_id", flat=True)[:limit]
    )
