"""The deep questions are made of one: where does a step lead from these accounts?

The graph database answers it while it is up to date, and SQL otherwise.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar

from core.db import sql
from follows.discovery import falkor, replication
from follows.index.sets import Followers, Following

T = TypeVar("T")

# ORDER BY holds the planner to the index. With a LIMIT alone it may scan the table.
_STEP = """
    SELECT {owner}, array_agg({member}) FROM (
        SELECT {owner}, {member} FROM follow
        WHERE OWNED({owner}) AND {owner} = ANY((SELECT %s::bigint[])::bigint[])
        ORDER BY {owner} LIMIT %s
    ) AS step GROUP BY {owner}
"""


class SqlGraph:
    def step(
        self, account_ids: Collection[int], *, limit: int, backwards: bool = False
    ) -> dict[int, list[int]]:
        """Whom each follows or, `backwards`, is followed by: `limit` in all, and no empty list."""
        side = Followers if backwards else Following
        statement = _STEP.format(owner=side.OWNER, member=side.MEMBER)
        return dict(
            sql.prepared(statement, [sql.id_array(account_ids), limit], owner_ids=account_ids)
        )


Graph = SqlGraph | falkor.FalkorGraph
SQL = SqlGraph()


def ask(viewer_id: int, question: Callable[[Graph], T]) -> T:
    """The graph database may be seconds behind, so check an answer before showing it."""
    if falkor.may_answer() and replication.is_current_for(viewer_id):
        with suppress(falkor.Unavailable):
            return question(falkor.FalkorGraph())
    return question(SQL)
