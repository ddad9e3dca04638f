"""The two-way index: `following:{id}` and `followers:{id}`.

Each is a sorted set of account ids, scored by follow id. One more member holds, as a negative
score, the version of the list at which the set was true. It also lets an empty list be cached.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

from accounts.profiles.cache import Account
from core.cache import sets
from core.db import sql
from core.db.paging import Window
from follows.signals import FollowKey

VERSION_MEMBER = "version"

# The version and the members must come from one snapshot, hence one statement.
_LOAD = """
    WITH stat AS (SELECT {name}_version FROM user_stat WHERE user_id = %(id)s AND {cached})
    SELECT * FROM stat, (
        SELECT array_agg(id) AS ids, array_agg({member}) AS members FROM follow
        WHERE {owner} = %(id)s AND EXISTS (SELECT FROM stat)
    ) AS list
"""
# Two arrays are read several times faster than 10,000 rows.
_EVERYONE = "SELECT array_agg(id), array_agg({member}) FROM follow WHERE {owner} = %s"
# As `Window.select` would write it. Not by the ORM: see `sql.prepared`.
_WINDOW = """
    SELECT array_agg(id), array_agg({member}) FROM (
        SELECT id, {member} FROM follow
        WHERE {owner} = ANY(ARRAY[%(id)s::bigint]) AND id > %(above)s AND id < %(below)s
        ORDER BY {owner} {order}, id {order} LIMIT %(size)s
    ) AS page
"""
_AMONG = """
    SELECT follower_id, followee_id FROM follow
    WHERE OWNED(follower_id) AND (follower_id, followee_id) IN (
        SELECT * FROM unnest(%s::bigint[], %s::bigint[])
    )
"""


@dataclass(frozen=True)
class FollowSet:
    account_id: int
    in_redis: bool = True
    """False for a list that may be of any length: it is only ever paged and probed, in SQL."""

    NAME: ClassVar[str]
    OWNER: ClassVar[str]
    MEMBER: ClassVar[str]
    CACHED_IF: ClassVar[str] = "true"
    TYPE: ClassVar[sets.Type] = "zset"
    TTL_SECONDS: ClassVar[int] = 24 * 60 * 60

    @property
    def key(self) -> str:
        return f"{self.NAME}:{{{self.account_id}}}"

    def window(self, window: Window) -> dict[int, int]:
        """The members in a window, by follow id, from SQL."""
        order = "ASC" if window.ascending else "DESC"
        statement = _WINDOW.format(owner=self.OWNER, member=self.MEMBER, order=order)
        [(ids, members)] = sql.prepared(statement, {"id": self.account_id, **vars(window)})
        return dict(zip(ids or [], members or [], strict=True))

    def everyone(self) -> dict[int, int]:
        """All members by follow id, from SQL. Never for a hot account's followers."""
        statement = _EVERYONE.format(owner=self.OWNER, member=self.MEMBER)
        [(ids, members)] = sql.prepared(statement, [self.account_id])
        return dict(zip(ids or [], members or [], strict=True))

    def load(self) -> dict[str, int] | None:
        names = {"name": self.NAME, "owner": self.OWNER, "member": self.MEMBER}
        statement = _LOAD.format(cached=self.CACHED_IF, **names)
        for version, ids, members in sql.prepared(statement, {"id": self.account_id}):
            scores = dict(zip(map(str, members or []), ids or [], strict=True))
            return scores | {VERSION_MEMBER: -1 - version}
        return None

    def probe(self, account_ids: Iterable[int]) -> dict[int, int]:
        """Those of these accounts that are members, by follow id, from SQL."""
        ids = {self.MEMBER: account_ids, self.OWNER: [self.account_id]}
        return dict(sql.probe("follow", f"id, {self.MEMBER}", **ids))


class Following(FollowSet):
    NAME, OWNER, MEMBER = "following", "follower_id", "followee_id"


class Followers(FollowSet):
    NAME, OWNER, MEMBER = "followers", "followee_id", "follower_id"
    CACHED_IF = "NOT is_hot"

    @classmethod
    def of(cls, account: Account) -> Self:
        return cls(account.id, in_redis=not account.counts.is_hot)


def follows_among(pairs: Collection[FollowKey]) -> list[FollowKey]:
    """Those of these pairs that are follows, from SQL."""
    return sql.prepared(_AMONG, sql.id_columns(pairs), owner_ids=[id for id, _ in pairs])
