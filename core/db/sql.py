"""For the statements that the ORM cannot write.

On a table whose rows each belong to an account, a statement may hold `OWNED(column)`, and be given
`owner_ids`. That is no SQL function: `shards.routed` makes it `column IN (...)` on Citus, and
`true` elsewhere. So the statement must be right without it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, TypeVar

import msgspec
import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import F, Lookup, Model, Q, QuerySet
from psycopg.pq import Format

from core.db import shards

Parameters = Sequence[Any] | Mapping[str, Any] | None
M = TypeVar("M", bound=Model)


class AnyOf(Lookup[Any]):
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", [*parameters, self.rhs]


def rows(
    statement: str, parameters: Parameters = None, *, owner_ids: Iterable[int] | None = None
) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(shards.routed(statement, owner_ids), parameters)
        return list(cursor.fetchall())


def prepared(
    statement: str, parameters: Parameters, *, owner_ids: Iterable[int] | None = None
) -> list[tuple[Any, ...]]:
    """As `rows`, but prepared: for a frequent statement whose best plan is the same for any key.

    In `bin/bench peers`, follows are 27% slower unprepared. A few that the ORM could write come
    here too: with it, follows are 22% slower, a cold home 19%, and 40,000 followers 32%.

    Write an array as `(SELECT %s::bigint[])`. Shown its length, PostgreSQL plans anew each time.
    `= ANY` of such an array must be an index's key: as a filter, it is searched whole for each row.
    Unlike `rows`, it gives `jsonb` decoded.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    database.ensure_connection()
    with psycopg.Cursor(database.connection) as cursor:  # Django's own never prepares.
        cursor.format = Format.BINARY
        database.make_cursor(cursor).execute(shards.routed(statement, owner_ids), parameters)
        return cursor.fetchall() if cursor.rownumber is not None else []


def instances(model: type[M], condition: str, parameters: Parameters) -> list[M]:
    """As `prepared`, for a model's rows that meet a condition."""
    names = [field.attname for field in model._meta.concrete_fields]
    statement = f"SELECT {', '.join(names)} FROM {model._meta.db_table} WHERE {condition}"
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in prepared(statement, parameters)]


def write_owned(
    statement: str, table: Iterable[Sequence[Any]], *more: Any
) -> list[tuple[Any, ...]]:
    """As `prepared`, for a write. The first column of `table` is each row's owner.

    The statement's parameters are an array for each column, and then `more`.
    """
    returned = []
    for part in shards.per_shard(table, itemgetter(0)):
        arrays = [id_array(each) if isinstance(each[0], int) else each for each in columns(part)]
        returned += prepared(statement, [*arrays, *more], owner_ids=map(itemgetter(0), part))
    return returned


def probe(table: str, selected: str, **ids: Iterable[int]) -> list[tuple[Any, ...]]:
    """The rows whose unique key is any combination of these ids, given by column.

    It costs one index look-up for each combination. Left to itself, the planner may read a million
    rows of one id to find ten. LATERAL with a LIMIT rules that out, but Citus takes no LIMIT there.
    """
    if shards.in_use():
        matches = " AND ".join(f"{column} = ANY(%s::bigint[])" for column in ids)
        statement = f"SELECT {selected} FROM {table} WHERE {matches}"
    else:
        asked = "".join(f"unnest(%s::bigint[]) AS {column}s (wanted), " for column in ids)
        matches = " AND ".join(f"{column} = {column}s.wanted" for column in ids)
        found = f"SELECT {selected} FROM {table} WHERE {matches} LIMIT 1"
        statement = f"SELECT found.* FROM {asked} LATERAL ({found}) AS found"
    return rows(statement, list(map(id_array, ids.values())))


def first(ordered: QuerySet[Any, Any], count: int) -> list[tuple[Any, ...]]:
    """The first rows of a `values_list`, by an index that has them in order.

    Where old statistics promise fewer than `count`, the planner would read them all and sort. A
    limit that it cannot see has it take the plan that starts soonest. Citus takes no such limit.
    """
    if shards.in_use():
        return list(ordered[:count])
    statement, parameters = ordered.query.sql_with_params()
    return rows(f"{statement} LIMIT (SELECT %s)", [*parameters, count])


def is_among(column: str, ids: Iterable[int]) -> Q:
    """As `__in`, whose SQL takes longer to write than to run for thousands of ids."""
    return Q(AnyOf(F(column), id_array(ids)))


def execute(statement: str, parameters: Parameters = None) -> int:
    """Run a statement, and return how many rows it wrote."""
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return int(cursor.rowcount)


def estimated_rows(table: str) -> int:
    """The planner's figure, which costs the same at any size."""
    [(estimate,)] = rows("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])
    return max(int(estimate), 0)


def columns(table: Iterable[Sequence[object]]) -> list[list[Any]]:
    """Rows as one array for each column: the parameters of an `unnest`."""
    return [list(column) for column in zip(*table, strict=True)]


def id_array(ids: Iterable[int]) -> str:
    """A `bigint[]` parameter. For thousands of ids, psycopg's own costs more than the query."""
    return f"{{{msgspec.json.encode(list(ids))[1:-1].decode()}}}"


def id_columns(table: Iterable[Sequence[int]]) -> list[str]:
    return list(map(id_array, zip(*table, strict=True)))


def stream(statement: str) -> Iterator[tuple[Any, ...]]:
    """As `rows`, in flat memory."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(statement)
        while batch := cursor.fetchmany(5_000):
            yield from batch


def copy(target: str, source: Iterable[Sequence[object]]) -> None:
    """Stream rows into `target`, a table and its columns."""
    with connection.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as sink:
        for row in source:
            sink.write_row(row)
