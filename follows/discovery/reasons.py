"""Why an account is suggested. It comes from SQL, so it is true whatever proposed the account."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from accounts.profiles.cache import Account
from accounts.profiles.selectors import accounts_by_id
from core.db import sql
from follows.index.selectors import may_see_lists
from follows.relations.selectors import Relationship

NAMED = 3
# Reading this many followers in the index costs as much as looking one up.
READS_PER_PROBE = 20
MAX_PROBES = 500

# `+ 0` keeps the planner from probing. It is not prepared, since only a constant array is hashed.
_READ = """
    SELECT followee_id, array_agg(follower_id) FROM follow
    WHERE followee_id = ANY(%s::bigint[]) AND follower_id + 0 = ANY(%s::bigint[])
    GROUP BY followee_id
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
    leading = _leading_to(accounts, connector_ids) if connector_ids else {}
    first = {id: sorted(via_ids)[:NAMED] for id, via_ids in leading.items()}
    named = accounts_by_id({via for via_ids in first.values() for via in via_ids})
    # Whom the viewer follows cannot block them, so the pairs need not be read.
    shown = {id: each for id, each in named.items() if may_see_lists(viewer_id, Relationship(each))}
    return {
        id: Reason(len(via_ids), [shown[via] for via in first[id] if via in shown])
        for id, via_ids in leading.items()
    }


def _leading_to(
    accounts: Collection[Account], connector_ids: Sequence[int]
) -> dict[int, list[int]]:
    """The connectors who follow each account."""
    most_read = READS_PER_PROBE * len(connector_ids)
    probed = {a.id for a in accounts if a.counts.is_hot or a.counts.followers > most_read}
    leading: dict[int, list[int]] = {}
    if read := {a.id for a in accounts} - probed:
        leading.update(sql.rows(_READ, [sql.id_array(read), sql.id_array(connector_ids)]))
    if probed:
        ids = {"followee_id": probed, "follower_id": connector_ids[:MAX_PROBES]}
        for id, connector_id in sql.probe("follow", "followee_id, follower_id", **ids):
            leading.setdefault(id, []).append(connector_id)
    return leading
