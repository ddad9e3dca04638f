"""Counts what a block sends to PostgreSQL and to the cache, leaving out the trust check."""

import inspect
from collections import Counter
from contextlib import contextmanager
from unittest import mock

from django.db import connection
from redis.connection import AbstractConnection

from core.cache import trust
from core.db import shards
from tests.support import stores


class Cost:
    def __init__(self):
        self.queries = []
        self.round_trips = 0

    def compared(self):
        """On Citus a write takes statements for each account, and in a cluster round trips depend
        on which nodes the keys fall on."""
        return {
            **({} if shards.in_use() else {"queries": len(self.queries)}),
            **({} if stores.IS_CLUSTER else {"round_trips": self.round_trips}),
        }

    def assert_within(self, **ceilings):
        spent = self.compared()
        assert all(spent[name] <= ceilings[name] for name in spent), (spent, self.queries)


def assert_same(few, many, **ceilings):
    """Two costs are equal, and under the ceilings."""
    assert few.compared() == many.compared(), (few.queries, many.queries)
    many.assert_within(**ceilings)


def at_sizes(scenario, *sizes):
    """What a scenario returns for each size, each time on an empty site."""
    results = []
    for size in sizes:
        stores.empty_all()
        results.append(scenario(size))
    return results


@contextmanager
def measured():
    """Yields the `Cost` of the block."""
    cost = Cost()
    send = AbstractConnection.send_packed_command
    cache_ports = {server.get_connection_kwargs()["port"] for server in stores.cache_servers()}

    def count_query(execute, statement, *arguments):
        if not in_trust_check():
            cost.queries.append(" ".join(statement.split())[:100])
        return execute(statement, *arguments)

    def count_trip(self, *arguments, **options):
        cost.round_trips += self.port in cache_ports and not in_trust_check()
        return send(self, *arguments, **options)

    trust.check()
    with (
        connection.execute_wrapper(count_query),
        mock.patch.object(AbstractConnection, "send_packed_command", count_trip),
    ):
        yield cost


@contextmanager
def commands():
    """Yields how often the cache ran each command, in scripts too, once the block ends."""

    def so_far():
        ran = Counter()
        for server in stores.cache_servers():
            stats = server.info("commandstats")
            ran.update({name.removeprefix("cmdstat_"): stats[name]["calls"] for name in stats})
        return ran

    ran, before = Counter(), so_far()
    yield ran
    ran.update(so_far() - before)


def in_trust_check():
    frame = inspect.currentframe()
    while frame and frame.f_code is not trust.check.__code__:
        frame = frame.f_back
    return frame is not None
