"""The two-way index: `following:{id}` and `followers:{id}`.

Each is a sorted set of account ids, scored by follow id. One more member holds, as a negative
score, the version of the list at which the set was true. It also lets an empty list be cached.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

from accounts.cache import Account
from follows.signals import Ends
from socialgraph.core import shards, sql
from socialgraph.core.cache import sets
from socialgraph.core.paging import Window

VERSION_MEMBER = "version"

# The version and the members must come from one snapshot, hence one statement. Shards have none:
# see `effects`.
_LOAD = """
    WITH stat AS (SELECT {name}_version FROM user_stat WHERE user_id = %(id)s AND {cached})
    SELECT * FROM stat, (
        SELECT array_agg(id) AS ids, array_agg({member}) AS members FROM follow
        WHERE {owner} = %(id)s AND EXISTS (SELECT FROM stat)
    ) AS list
"""
# Two arrays are read several times faster than 10,000 rows.
_EVERYONE = "SELECT array_agg(id), array_agg({member}) FROM follow WHERE {owner} = %s"
# As `Window.select` would write it, for a fraction of the ORM's cost.
_WINDOW = """
    SELECT array_agg(id), array_agg({member}) FROM (
        SELECT id, {member} FROM follow
        WHERE {owner} = ANY(ARRAY[%(id)s::bigint]) AND id > %(above)s AND id < %(below)s
        ORDER BY {owner} {order}, id {order} LIMIT %(size)s
    ) AS page
"""
# LATERAL with a LIMIT holds the planner to one index look-up for each id. Left to itself, it may
# read a million followers to find ten.
_PROBE = """
    SELECT found.id, asked.id FROM unnest(%s::bigint[]) AS asked (id), LATERAL (
        SELECT id FROM follow WHERE {member} = asked.id AND {owner} = %s LIMIT 1
    ) AS found
"""
# Citus takes no LIMIT there.
_PROBE_ON_SHARDS = """
    SELECT id, {member} FROM follow WHERE {member} = ANY(%s::bigint[]) AND {owner} = %s
"""
_AMONG = """
    SELECT follower_id, followee_id FROM follow
    WHERE {only} AND (follower_id, followee_id) IN (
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
        """From SQL."""
        order = "ASC" if window.ascending else "DESC"
        statement = _WINDOW.format(owner=self.OWNER, member=self.MEMBER, order=order)
        [(ids, members)] = sql.lookup(statement, {"id": self.account_id, **vars(window)})
        return dict(zip(ids or [], members or [], strict=True))

    def everyone(self) -> dict[int, int]:
        """From SQL, by follow id. Never for a hot account's followers."""
        statement = _EVERYONE.format(owner=self.OWNER, member=self.MEMBER)
        [(ids, members)] = sql.lookup(statement, [self.account_id])
        return dict(zip(ids or [], members or [], strict=True))

    def load(self) -> dict[str, int] | None:
        names = {"name": self.NAME, "owner": self.OWNER, "member": self.MEMBER}
        statement = _LOAD.format(cached=self.CACHED_IF, **names)
        for version, ids, members in sql.lookup(statement, {"id": self.account_id}):
            scores = dict(zip(map(str, members or []), ids or [], strict=True))
            return scores | {VERSION_MEMBER: -1 - version}
        return None

    def probe(self, account_ids: Iterable[int]) -> dict[int, int]:
        """Those of these accounts that are members, by follow id, from SQL."""
        template = _PROBE_ON_SHARDS if shards.in_use() else _PROBE
        statement = template.format(owner=self.OWNER, member=self.MEMBER)
        return dict(sql.rows(statement, [sql.id_array(account_ids), self.account_id]))


class Following(FollowSet):
    NAME, OWNER, MEMBER = "following", "follower_id", "followee_id"


class Followers(FollowSet):
    NAME, OWNER, MEMBER = "followers", "followee_id", "follower_id"
    CACHED_IF = "NOT is_hot"

    @classmethod
    def of(cls, account: Account) -> Self:
        return cls(account.id, in_redis=not account.counts.is_hot)


def follows_among(pairs: Collection[Ends]) -> list[Ends]:
    """Those of these pairs that are follows, from SQL."""
    only = shards.only("follower_id", (follower_id for follower_id, _ in pairs))
    return sql.lookup(_AMONG.format(only=only), sql.id_columns(pairs))
