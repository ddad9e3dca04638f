from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from socialgraph.core import sql


@dataclass(frozen=True, slots=True)
class Counts:
    followers: int = 0
    following: int = 0
    posts: int = 0
    last_post_at: datetime | None = None
    is_hot: bool = False


# One statement, or a correction that folds the buckets into the row could be counted twice.
_FOLLOWERS = """
    GREATEST(follower_count + CASE WHEN is_hot THEN (
        SELECT coalesce(sum(followers), 0) FROM follower_bucket WHERE user_id = stat.user_id
    )::bigint ELSE 0 END, 0)
"""
READ = f"""
    SELECT user_id, {_FOLLOWERS} AS followers,
    following_count AS following, post_count AS posts, last_post_at, is_hot
    FROM user_stat AS stat WHERE user_id = ANY((SELECT %(ids)s::bigint[])::bigint[])
"""
_MOST_FOLLOWED = f"""
    SELECT user_id FROM (SELECT * FROM user_stat ORDER BY fame DESC LIMIT %s) AS stat
    WHERE follower_count > 0 OR post_count > 0 OR is_hot
    ORDER BY {_FOLLOWERS} DESC, last_post_at DESC NULLS LAST, user_id
"""


def read_counts(account_ids: Sequence[int]) -> dict[int, Counts]:
    return {
        id: Counts(*counts) for id, *counts in sql.lookup(READ, {"ids": sql.id_array(account_ids)})
    }


def hot_account_ids() -> list[int]:
    return [id for (id,) in sql.lookup("SELECT user_id FROM user_stat WHERE is_hot", [])]


def most_followed_ids(limit: int) -> list[int]:
    """Most followed first, less those with neither a follower nor a post."""
    return [id for (id,) in sql.rows(_MOST_FOLLOWED, [limit])]
