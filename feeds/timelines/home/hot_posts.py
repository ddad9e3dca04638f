"""A hot account's posts reach no follower's inbox. Followers pull them from one cached list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from django.conf import settings

from accounts.counts.selectors import hot_account_ids
from core.cache import sets
from core.cache.values import CachedValues
from core.db import sql
from core.redis import client
from core.redis.calls import Script
from feeds.models import IS_NO_MESSAGE_SQL

LONGEST = 100

_NEWEST = f"""
    SELECT author.id, ARRAY(
        SELECT id FROM post WHERE author_id = ANY(ARRAY[author.id]) AND {IS_NO_MESSAGE_SQL}
        ORDER BY author_id DESC, id DESC LIMIT %s
    ) FROM unnest(%s::bigint[]) AS author (id)
"""
# It also cancels a lease, whose reader may have come before the account turned hot.
_REQUIRE_MEMBER = Script("""
    if type(redis.pcall('ZSCORE', KEYS[1], ARGV[1])) ~= 'string' then
        redis.call('UNLINK', KEYS[1])
    end
""")


@dataclass(frozen=True)
class HotAuthors:
    """Every hot account. The member 0 lets it be empty."""

    key: ClassVar[str] = "hot_authors:{site}"
    TYPE: ClassVar[sets.Type] = "zset"
    TTL_SECONDS: ClassVar[int] = 24 * 60 * 60

    def load(self) -> dict[str, int]:
        return {str(id): 0 for id in [0, *hot_account_ids()]}


def announce(author_id: int) -> None:
    """Have readers pull this account's latest post from now on. Raises `Unavailable`."""
    client.run(
        _REQUIRE_MEMBER([HotAuthors.key], author_id), *client.unlink([RECENT.key(author_id)])
    )


def _load(author_ids: Sequence[int]) -> dict[int, list[int]]:
    size = min(LONGEST, settings.SOCIALGRAPH_INBOX_SIZE)
    return {id: [*ids, 0][:size] for id, ids in sql.rows(_NEWEST, [size, list(author_ids)])}


# An author's newest post ids. As in an inbox, the last is the floor, and is 0 if that is all.
RECENT = CachedValues("recent_posts", id_type=int, shape=list[int], load=_load)
