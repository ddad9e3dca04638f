"""Compares stored counts with the rows that they count."""

from collections.abc import Iterator, Sequence
from functools import partial

from django.db.models import Model

from accounts.counts import services
from accounts.counts.selectors import READ
from core.db import sql
from core.differences import Difference
from core.pauses import pause_point

# One statement sees both at one moment, so a busy account is no suspect for being busy.
_COMPARE = """
    WITH stored AS MATERIALIZED ({read}), counted (id, actual) AS MATERIALIZED (
        SELECT {owner}, count(*) FROM {table}
        WHERE {owner} = ANY(%(ids)s::bigint[]) AND {condition} GROUP BY 1
    )
    SELECT id, coalesce({counter}, 0), coalesce(actual, 0)
    FROM unnest(%(ids)s::bigint[]) AS asked (id)
    LEFT JOIN stored ON user_id = id LEFT JOIN counted USING (id)
"""


def wrong_counts(
    account_ids: Sequence[int],
    counter: services.CounterName,
    rows: type[Model],
    owner_column: str,
    condition: str = "true",
) -> Iterator[Difference]:
    table = rows._meta.db_table
    statement = _COMPARE.format(
        counter=counter, table=table, owner=owner_column, condition=condition, read=READ
    )
    ids = {"ids": sql.id_array(account_ids)}
    compared = sql.rows(statement, ids, owner_ids=account_ids)
    pause_point("counts compared")
    for id, has, should in compared:
        if has != should:
            detail = f"the count is {has}, and there are {should} rows"
            repair = partial(services.correct, id, counter, should)
            yield Difference(id, f"{counter} count of {id}", detail, repair)
