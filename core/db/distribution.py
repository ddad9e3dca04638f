"""Spreads tables over Citus workers. Every step may repeat."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import psycopg
from django.db import connection, transaction
from psycopg.sql import SQL, Identifier

from core.db import sql

SHARDS = 32

_WORKERS = "SELECT nodename, nodeport FROM pg_dist_node WHERE groupid <> 0 ORDER BY nodeid"
_IS_DISTRIBUTED = "SELECT FROM pg_dist_partition WHERE logicalrelid = %s::regclass"
_SHARDS_BY_NODE = """
    SELECT nodename, nodeport, count(*) FROM pg_dist_shard JOIN pg_dist_shard_placement
    USING (shardid) WHERE logicalrelid = %s::regclass GROUP BY 1, 2 ORDER BY 1, 2
"""


class Node(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def distribute(
    owners: Mapping[str, str], workers: Collection[Node], *, shard_count: int = SHARDS
) -> dict[Node, int]:
    """Add the workers that are new, spread the tables, and say how many shards each worker has.

    `owners` gives each table's column of owners.
    Each worker must let the coordinator's own user in, and reach the coordinator as we do.
    """
    sql.execute("CREATE EXTENSION IF NOT EXISTS citus")
    connection.close()  # A connection learns of Citus as it is made.
    if not (known := sql.rows(_WORKERS)):
        info = connection.connection.info
        sql.execute("SELECT citus_set_coordinator_host(%s, %s)", [info.host, info.port])
    for worker in workers:
        if worker not in known:
            _prepare(worker)
            sql.execute("SELECT citus_add_node(%s, %s)", worker)
    if sql.rows(_IS_DISTRIBUTED, [first := next(iter(owners))]):
        sql.execute("SELECT rebalance_table_shards(shard_transfer_mode => 'block_writes')")
    else:
        _spread(owners, shard_count)
    for table in owners:
        sql.execute("SELECT truncate_local_data_after_distributing_table(%s)", [table])
        sql.execute(f"VACUUM ANALYZE {table}")
    return {Node(host, port): count for host, port, count in sql.rows(_SHARDS_BY_NODE, [first])}


def _prepare(worker: Node) -> None:
    """A worker needs a database of the same name, with the extension."""
    terms: dict[str, Any] = {**connection.get_connection_params(), **worker._asdict()}
    name = terms.pop("dbname")
    with psycopg.connect(**terms, dbname="postgres", autocommit=True) as server:
        if not server.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            server.execute(SQL("CREATE DATABASE {}").format(Identifier(name)))
    with psycopg.connect(**terms, dbname=name) as database:
        database.execute("CREATE EXTENSION IF NOT EXISTS citus")


def _spread(owners: Mapping[str, str], shard_count: int) -> None:
    with transaction.atomic():
        sql.execute("SELECT set_config('citus.shard_count', %s, true)", [str(shard_count)])
        for table, owner in owners.items():
            # Citus wants the owner in every unique key.
            key = f"DROP CONSTRAINT {table}_pkey, ADD PRIMARY KEY (id, {owner})"
            sql.execute(f"ALTER TABLE {table} {key}")
            sql.execute("SELECT create_distributed_table(%s, %s)", [table, owner])
