"""Every change to the counts. Call these inside `outbox.atomic`, with the accounts locked."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from accounts.cache import ACCOUNTS
from accounts.models import UserStat
from socialgraph.core import sql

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
    followers: int
    following: int


# One statement for any number of accounts. The rows are locked in id order, or A following B would
# deadlock with B following A. GREATEST keeps a count that raw SQL has left too low from refusing an
# unfollow.
_ADD = """
    WITH change AS (
        SELECT * FROM unnest(
            %s::bigint[], %s::bigint[], %s::bigint[], %s::bigint[], %s::timestamptz[]
        ) AS change (account_id, followers, following, posts, posted_at)
    ), locked AS (
        SELECT change.* FROM user_stat JOIN change ON user_id = account_id
        ORDER BY user_id FOR UPDATE OF user_stat
    )
    UPDATE user_stat SET
        follower_count = GREATEST(follower_count + followers, 0),
        following_count = GREATEST(following_count + following, 0),
        post_count = GREATEST(post_count + posts, 0),
        last_post_at = GREATEST(last_post_at, posted_at),
        followers_version = followers_version + (followers <> 0)::int,
        following_version = following_version + (following <> 0)::int
    FROM locked WHERE user_id = account_id
    RETURNING user_id, followers_version, following_version
"""


def create(account_ids: Iterable[int]) -> None:
    rows = [UserStat(user_id=id) for id in sorted(account_ids)]
    UserStat.objects.bulk_create(rows, ignore_conflicts=True)


def add(changes: Collection[Change]) -> dict[int, Versions]:
    """Apply one change to each account, and return the versions that its two lists now have."""
    ACCOUNTS.forget(change.account_id for change in changes)
    versions = _add(changes)
    # `User.objects.bulk_create` makes accounts without a row here.
    if missed := [change for change in changes if change.account_id not in versions]:
        create(change.account_id for change in missed)
        versions |= _add(missed)
    return versions


def _add(changes: Collection[Change]) -> dict[int, Versions]:
    if not changes:
        return {}
    return {id: Versions(*versions) for id, *versions in sql.rows(_ADD, sql.columns(changes))}


def correct(account_id: int, counter: CounterName, count: int) -> None:
    """Overwrite a count, under the account's exclusive lock. The lists' versions stay."""
    create([account_id])
    UserStat.objects.filter(user_id=account_id).update(**{_COLUMNS[counter]: count})
    ACCOUNTS.forget([account_id])


def add_in_bulk(gains: str) -> None:
    """Add the rows of a query, `(account id, followers, following)`, to the counts.

    The caller holds these accounts exclusively, and invalidates them and their lists.
    """
    sql.execute(f"""
        INSERT INTO user_stat AS stat (user_id, follower_count, following_count) {gains}
        ON CONFLICT (user_id) DO UPDATE SET
            follower_count = stat.follower_count + excluded.follower_count,
            following_count = stat.following_count + excluded.following_count,
            followers_version = stat.followers_version + (excluded.follower_count > 0)::int,
            following_version = stat.following_version + (excluded.following_count > 0)::int
    """)
