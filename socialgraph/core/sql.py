"""For the statements that the ORM cannot write."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import msgspec
import psycopg
from django.db import DEFAULT_DB_ALIAS, connection, connections
from psycopg.pq import Format

Parameters = Sequence[Any] | Mapping[str, Any] | None

# As many as psycopg keeps prepared.
KEPT_CURSORS = 100


class _Cursors(threading.local):
    """One for each statement, since a cursor keeps its adapters while it runs the same object."""

    connected: psycopg.Connection | None = None

    def of(self, connected: psycopg.Connection, statement: str) -> tuple[psycopg.Cursor, str]:
        if connected is not self.connected:
            self.connected, self._kept = (
                connected,
                lru_cache(KEPT_CURSORS)(partial(_new, connected)),
            )
        return self._kept(statement)


def _new(connected: psycopg.Connection, statement: str) -> tuple[psycopg.Cursor, str]:
    cursor = psycopg.Cursor(connected)  # Django's own never prepares.
    cursor.format = Format.BINARY
    return cursor, statement


_cursors = _Cursors()


def rows(statement: str, parameters: Parameters = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def lookup(statement: str, parameters: Parameters) -> list[tuple[Any, ...]]:
    """As `rows`, but prepared: for a frequent statement whose best plan is the same for any key.

    Write an array as `(SELECT %s::bigint[])`. Shown its length, PostgreSQL plans anew each time.
    `= ANY` of such an array must be an index's key: as a filter, it is searched whole for each row.
    Unlike `rows`, it gives `jsonb` decoded.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.close_if_health_check_failed()
    database.ensure_connection()
    cursor, statement = _cursors.of(database.connection, statement)
    database.make_cursor(cursor).execute(statement, parameters)
    return cursor.fetchall() if cursor.rownumber is not None else []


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
