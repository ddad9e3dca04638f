"""Looks into Redis and the outbox from outside, as an operator would."""

import io
import os
import signal
import time
from contextlib import ExitStack, contextmanager
from unittest import mock

from celery import current_app
from django.core.management import call_command
from django.utils.functional import SimpleLazyObject
from django_redis import get_redis_connection

from core.cache import trust
from core.db import shards, sql
from core.models import Outbox
from core.outbox import jobs
from core.redis.servers import LAYOUT
from follows.discovery import replication
from socialgraph.management.commands.distribute import OWNERS
from socialgraph.operations.reconcile.services import CACHED_VALUES
from socialgraph.settings import services as real
from tests.support import services
from tests.support.services import IS_CLUSTER

cache = SimpleLazyObject(services.cache)
broker = SimpleLazyObject(services.broker)


def key(name):
    """As the server has it: with the prefix and, for a value, the checksum of its shape."""
    for values in CACHED_VALUES:
        if name.startswith(f"{values.name}:"):
            name += ":" + values.key(0).rpartition(":")[2]
    if not IS_CLUSTER:
        return f"{LAYOUT}-{cache.info('server')['run_id'][:8]}:{name}"
    node = cache.get_node_from_key(name)
    run_id = cache.info("server", target_nodes=node)["run_id"]
    epoch = cache.cluster_info(target_nodes=node)["cluster_my_epoch"]
    return f"{LAYOUT}-{run_id[:8]}-{epoch}:{name}"


def keys():
    return [key for server in cache_servers() for key in server.keys("*")]


def cache_servers():
    return [node.redis_connection for node in cache.get_primaries()] if IS_CLUSTER else [cache]


def cut_subscribers():
    for server in cache_servers():
        server.client_kill_filter(_type="pubsub")


def members(name):
    read = cache.lrange if name.startswith("feed:") else cache.zrange
    return {int(member) for member in read(key(name), 0, -1) if member.isdigit()}


def flush():
    for server in services.started:
        server.flushall()
    trust.check()


def empty_all():
    kept = ["django_migrations", "django_content_type", "auth_permission"]
    tables = sql.rows(
        "SELECT relname, pg_relation_size(oid) FROM pg_class WHERE relkind = 'r' "
        "AND relnamespace = 'public'::regnamespace AND relname <> ALL(%s)",
        [kept],
    )
    # DELETE is the quicker while a table is small.
    statements = [
        f"TRUNCATE {name} CASCADE" if size > 200_000 else f"DELETE FROM {name}"
        for name, size in sorted(tables, key=lambda table: -table[1])
        if size or (shards.in_use() and name in OWNERS)
    ]
    sql.execute(";".join(["SELECT setval('post_id_seq', 1e15::bigint)", *statements]))
    flush()


def run_jobs(*, with_cards=False):
    """Run every job to its end, in this process. A link in a post is not fetched, unless asked."""
    skipped = ["cache"] if with_cards else ["cache", "cards"]
    while jobs.run_next(Outbox.objects.exclude(queue__in=skipped).filter(failures=0)):
        pass
    assert not Outbox.objects.filter(failures__gt=0).values_list("last_error")


def build_graph():
    replication.rebuild_if_lost()
    run_jobs()


@contextmanager
def refusing(server):
    """It keeps what it holds, and refuses every command."""
    server.execute_command("ACL", "SETUSER", "default", "-@all", "+acl")
    try:
        yield
    finally:
        server.execute_command("ACL", "SETUSER", "default", "+@all")


@contextmanager
def cache_refusing():
    with ExitStack() as stack:
        for server in cache_servers():
            stack.enter_context(refusing(server))
        yield


@contextmanager
def frozen(server):
    pid = server.info("server")["process_id"]
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@contextmanager
def cache_frozen():
    """It hangs, and this process waits for it no longer than the product would."""
    options = real.CACHES["redis"]["OPTIONS"]
    timeouts = {name.lower(): options[name] for name in options if name.endswith("_TIMEOUT")}
    pool = get_redis_connection("redis").connection_pool
    with (
        _connecting_with(pool.connection_kwargs, timeouts, services.forget_cache_connection),
        frozen(cache),
    ):
        yield
    eventually(trust.check)


@contextmanager
def broker_frozen():
    """It hangs, and this process waits for it no longer than the product would."""
    options = current_app.conf.broker_transport_options
    timeouts = real.CELERY_BROKER_TRANSPORT_OPTIONS
    with _connecting_with(options, timeouts, _forget_broker), frozen(broker):
        yield


@contextmanager
def _connecting_with(options, changes, forget_connections):
    try:
        with mock.patch.dict(options, changes):
            forget_connections()
            yield
    finally:
        forget_connections()


def _forget_broker():
    current_app._pool = current_app.amqp._producer_pool = None


def assert_reconciled():
    assert manage("reconcile", "--check").endswith("differences found: 0\n")


def manage(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO(), verbosity=0)
    return output.getvalue()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
