"""If DATABASE_URL names a Citus coordinator, the test database is spread over the same workers."""

import os

import psycopg
from django.db import connection

from tests.support import stores

with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as _own:
    _nodes = "SELECT nodename, nodeport FROM pg_dist_node WHERE groupid <> 0 ORDER BY nodeid"
    _is_citus = _own.execute("SELECT to_regclass('pg_dist_node')").fetchone()[0]
    WORKERS = _own.execute(_nodes).fetchall() if _is_citus else []


def distribute(workers):
    return stores.manage("distribute", *(f"{host}:{port}" for host, port in workers))


def drop_from_workers():
    """Django drops the test database from the coordinator alone."""
    for host, port in WORKERS:
        terms = {"host": host, "port": port, "dbname": "postgres", "autocommit": True}
        with psycopg.connect(os.environ["DATABASE_URL"], **terms) as server:
            server.execute(f"DROP DATABASE IF EXISTS {connection.settings_dict['NAME']} (FORCE)")
