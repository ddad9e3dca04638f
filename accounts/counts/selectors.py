from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from accounts.models import UserStat


@dataclass(frozen=True, slots=True)
class Counts:
    followers: int = 0
    following: int = 0
    posts: int = 0
    last_post_at: datetime | None = None


def read_counts(account_ids: Sequence[int]) -> dict[int, Counts]:
    rows = UserStat.objects.filter(user_id__in=account_ids).values_list(
        "user_id", "follower_count", "following_count", "post_count", "last_post_at"
    )
    return {row[0]: Counts(*row[1:]) for row in rows}
