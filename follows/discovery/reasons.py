"""Why an account is suggested. It comes from SQL, so it is true whatever proposed the account."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from accounts.cache import Account
from accounts.profiles.selectors import accounts_by_id
from follows.index.selectors import may_see_lists
from follows.relations.selectors import Relationship
from socialgraph.core import shards, sql

NAMED = 3
# Reading this many followers in the index costs as much as looking one up.
READS_PER_PROBE = 20
MAX_PROBES = 500

# `+ 0` keeps the planner from probing, and LATERAL with a LIMIT keeps it from reading.
_COUNT = f"""
    WITH step AS MATERIALIZED (
        SELECT follower_id, followee_id FROM follow
        WHERE followee_id = ANY(%(read)s::bigint[]) AND follower_id + 0 = ANY(%(mine)s::bigint[])
        UNION ALL {{probes}}
    )
    SELECT followee_id, count(*), (array_agg(follower_id ORDER BY follower_id))[:{NAMED}]
    FROM step GROUP BY followee_id
"""
_PROBES = """
    SELECT found.* FROM unnest(%(probed)s::bigint[]) AS account (id),
        unnest(%(latest)s::bigint[]) AS connector (id), LATERAL (
        SELECT follower_id, followee_id FROM follow
        WHERE follower_id = connector.id AND followee_id = account.id LIMIT 1
    ) AS found
"""
# Citus takes no LIMIT there.
_PROBES_ON_SHARDS = """
    SELECT follower_id, followee_id FROM follow
    WHERE follower_id = ANY(%(latest)s::bigint[]) AND followee_id = ANY(%(probed)s::bigint[])
"""


@dataclass(frozen=True, slots=True)
class Reason:
    """How many of the viewer's follows lead to an account, and a few of them."""

    count: int = 0
    accounts: Sequence[Account] = ()

    @property
    def unnamed(self) -> int:
        return self.count - len(self.accounts)


def reasons(
    viewer_id: int, connector_ids: Sequence[int], accounts: Collection[Account]
) -> dict[int, Reason]:
    """`connector_ids` are the viewer's follows who show their lists, latest first."""
    if not (connector_ids and accounts):
        return {}
    most_read = READS_PER_PROBE * len(connector_ids)
    probed = {a.id for a in accounts if a.counts.is_hot or a.counts.followers > most_read}
    read = {a.id for a in accounts} - probed
    ids = {
        "mine": connector_ids,
        "latest": connector_ids[:MAX_PROBES],
        "probed": probed,
        "read": read,
    }
    statement = _COUNT.format(probes=_PROBES_ON_SHARDS if shards.in_use() else _PROBES)
    rows = sql.rows(statement, {name: sql.id_array(each) for name, each in ids.items()})
    named = accounts_by_id({id for *_, first in rows for id in first})
    # Whom the viewer follows cannot block them, so the pairs need not be read.
    shown = {id: each for id, each in named.items() if may_see_lists(viewer_id, Relationship(each))}
    return {id: Reason(n, [shown[via] for via in first if via in shown]) for id, n, first in rows}
