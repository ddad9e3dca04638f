"""If DATABASE_URL names a Citus coordinator, the test database is spread over the same workers."""

from functools import cache

import psycopg
from django.db import connection

from tests.support import stores
from tests.support.services import GIVEN_DATABASE_URL


@cache
def workers():
    if not GIVEN_DATABASE_URL:
        return []
    with psycopg.connect(GIVEN_DATABASE_URL, autocommit=True) as server:
        nodes = "SELECT nodename, nodeport FROM pg_dist_node WHERE groupid <> 0 ORDER BY nodeid"
        is_citus = server.execute("SELECT to_regclass('pg_dist_node')").fetchone()[0]
        return server.execute(nodes).fetchall() if is_citus else []


def distribute(workers):
    return stores.manage("distribute", *(f"{host}:{port}" for host, port in workers))


def drop_from_workers():
    """Django drops the test database from the coordinator alone."""
    for host, port in workers():
        terms = {"host": host, "port": port, "dbname": "postgres", "autocommit": True}
        with psycopg.connect(GIVEN_DATABASE_URL, **terms) as server:
            server.execute(f"DROP DATABASE IF EXISTS {connection.settings_dict['NAME']} (FORCE)")
