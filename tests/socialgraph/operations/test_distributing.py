import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import psycopg
import pytest
from django.core.management import CommandError
from django.db import connection, transaction

from core.db import sql
from core.db.distribution import SHARDS
from follows.discovery import graph
from follows.models import Follow
from socialgraph.management.commands.distribute import OWNERS
from tests.support import citus, servers, stores
from tests.support.costs import in_trust_check
from tests.support.people import Api, follow, make_users
from tests.support.races import in_parallel

on_citus = pytest.mark.skipif(not citus.workers(), reason="DATABASE_URL is not Citus")
SHARD = re.compile(rf"\b(?:{'|'.join(OWNERS)})_\d{{6}}\b")
CUT_OFF = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE query LIKE 'PREPARE TRANSACTION%' AND datname = current_database()
"""


@contextmanager
def shards_asked():
    """How often each shard is named by a command to a worker, the trust check aside."""
    asked = Counter()

    def note(notice):
        if not in_trust_check():
            asked.update(set(SHARD.findall(notice.message_primary)))

    connection.connection.add_notice_handler(note)
    sql.execute("SET citus.log_remote_commands = on")
    try:
        yield asked
    finally:
        sql.execute("RESET citus.log_remote_commands")
        connection.connection.remove_notice_handler(note)


def shards_of(*users):
    find = "SELECT get_shard_id_for_distribution_column(%s, %s::bigint)"
    return {f"{t}_{sql.rows(find, [t, user.id])[0][0]}" for t in OWNERS for user in users}


def task_counts(work):
    """Of each statement that reads or writes a shard, by its plan."""
    statements = []

    def note(execute, statement, parameters, *arguments):
        if not in_trust_check():
            statements.append((statement, parameters))
        return execute(statement, parameters, *arguments)

    with connection.execute_wrapper(note):
        work()
    plans = [str(sql.rows(f"EXPLAIN {each}", parameters)) for each, parameters in statements]
    counts = [max(map(int, re.findall(r"Task Count: (\d+)", plan)), default=0) for plan in plans]
    return [count for count in counts if count]


@on_citus
def test_a_follow_a_status_and_a_following_list_ask_only_their_accounts_shards(alice, bob):
    api = Api(alice)
    with shards_asked() as asked:
        api.post(f"accounts/{bob.id}/follow")
        stores.flush()
        assert api.status(bob) == "following"
        assert api.walk(f"accounts/{alice.id}/following") == [bob.id]
        api.post(f"accounts/{bob.id}/unfollow")

    assert asked
    assert set(asked) - shards_of(alice, bob) == set()


@on_citus
def test_a_step_forwards_asks_only_its_accounts_shards(alice, bob):
    follow(alice, bob)

    with shards_asked() as asked:
        assert graph.SQL.step([alice.id], limit=9) == {alice.id: [bob.id]}

    assert set(asked) < shards_of(alice)


@on_citus
def test_a_cold_page_of_followers_asks_each_shard_once_and_a_warm_one_none(alice, bob):
    follow(alice, bob)
    stores.flush()

    for times in ({1: SHARDS}, {}):
        with shards_asked() as asked:
            assert Api().walk(f"accounts/{bob.id}/followers") == [alice.id]

        assert Counter(n for name, n in asked.items() if name.startswith("follow_")) == times


@on_citus
def test_the_task_counts_of_the_hot_queries(alice, bob):
    api = Api(alice)

    def cold(work):
        stores.flush()
        return task_counts(work)

    assert {
        "follow": task_counts(lambda: follow(alice, bob)),
        "status": cold(lambda: api.status(bob)),
        "following": cold(lambda: Api().walk(f"accounts/{alice.id}/following")),
        "followers": cold(lambda: Api().walk(f"accounts/{bob.id}/followers")),
    } == {
        "follow": [2, 1, 1, 1, 1, 1],
        "status": [1, 2],
        "following": [1, 1, 1],
        "followers": [1, SHARDS, 1],
    }


@on_citus
def test_distributing_again_changes_nothing(alice, bob):
    follow(alice, bob)

    assert citus.distribute(citus.workers()).count(" shards") == len(citus.workers())
    assert Api().lists(bob) == ([alice.id], [])


def connect(**address):
    return psycopg.connect(servers.environment()["DATABASE_URL"], autocommit=True, **address)


@contextmanager
def between_phases(coordinator):
    """A commit waits for a standby that never comes, with every worker prepared."""
    coordinator.execute("ALTER SYSTEM SET synchronous_standby_names = 'nobody'")
    coordinator.execute("SELECT pg_reload_conf()")
    try:
        show = "SHOW synchronous_standby_names"
        stores.eventually(lambda: coordinator.execute(show).fetchone()[0])
        yield
    finally:
        coordinator.execute("ALTER SYSTEM RESET synchronous_standby_names")
        coordinator.execute("SELECT pg_reload_conf()")


@on_citus
@pytest.mark.parametrize("lost", range(2))
def test_a_write_that_loses_a_node_between_its_phases_is_whole_once_answered(alice, lost):
    find = """
        SELECT nodename, nodeport FROM pg_dist_shard_placement
        WHERE shardid = get_shard_id_for_distribution_column('follow', %s::bigint)
    """
    [own] = sql.rows(find, [alice.id])
    bob = next(each for each in make_users(20) if sql.rows(find, [each.id]) != [own])
    host, port = sql.rows(find, [(alice, bob)[lost].id])[0]
    api = Api(alice)
    assert (api.status(bob), api.lists(bob)) == ("none", ([], []))

    written, may_commit = Event(), Event()

    def write():
        with transaction.atomic():
            follow(alice, bob)
            written.set()
            may_commit.wait(60)

    with connect() as coordinator, ThreadPoolExecutor() as pool:
        writing = pool.submit(in_parallel, [write])
        written.wait(60)
        with between_phases(coordinator), connect(host=host, port=port) as worker:
            may_commit.set()
            waiting = "SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
            stores.eventually(lambda: coordinator.execute(waiting).rowcount)
            assert worker.execute(CUT_OFF).rowcount == 1
        writing.result()

    assert (api.status(bob), api.lists(bob)) == ("following", ([alice.id], []))
    stores.assert_reconciled()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["worker"], "'worker' is not HOST:PORT"),
        (["127.0.0.1:70000"], "is not HOST:PORT"),
        (["127.0.0.1:1", "--shards", "0"], "--shards is from 1 to 1,024"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        stores.manage("distribute", *arguments)


@pytest.mark.skipif(bool(citus.workers()), reason="DATABASE_URL is Citus")
def test_without_citus_the_command_says_so_and_changes_nothing(alice, bob):
    follow(alice, bob)

    with pytest.raises(CommandError, match=r"(?i)citus"):
        stores.manage("distribute", "127.0.0.1:1")

    assert Follow.objects.count() == 1
