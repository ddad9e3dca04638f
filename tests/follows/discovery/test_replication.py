from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from accounts.models import User
from core.models import Outbox
from core.outbox import jobs
from follows.discovery import falkor, replication
from follows.relations.services import unfollow_many
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.costs import measured
from tests.support.graphs import SUGGESTIONS, is_in_step, people, took_steps_in_sql
from tests.support.people import (
    Api,
    block,
    follow,
    make_user,
    make_users,
    restore,
    suspend,
    unfollow,
)

pytestmark = pytest.mark.usefixtures("graph")


def path_and_source(viewer, target):
    api = Api(viewer)
    with measured() as cost:
        answer = api.get(f"accounts/{target.id}/path")
    names = " ".join(account["username"] for account in answer["accounts"])
    return names, "sql" if took_steps_in_sql(cost) else "graph"


def is_ready():
    return (build := falkor.current_build()) and build.ready


def test_accounts_that_have_no_node_yet_hide_nobodys_follows():
    the = people("a b")
    stores.run_jobs()
    newcomers = [user.id for user in make_users(3)]

    assert falkor.FalkorGraph().step([*newcomers, the.a.id], limit=9) == {the.a.id: [the.b.id]}


def test_every_kind_of_change_arrives():
    the = people("a b c d a", "b a", "c a", "d b")
    for write in (
        lambda: unfollow(the.a, the.b),
        lambda: suspend(the.c),
        lambda: restore(the.c),
        lambda: block(the.a, the.d),
        the.b.delete,
    ):
        write()
        assert not is_in_step()
        stores.run_jobs()
        assert is_in_step()


def test_jobs_may_run_in_any_order_and_again(monkeypatch):
    monkeypatch.setattr(replication, "ROWS_AT_ONCE", 0)
    random, users, done = Random(1), make_users(4), []
    for _ in range(40):
        random.choice([follow, unfollow])(*random.sample(users, 2))
        if random.random() < 0.4 and (rows := list(replication.pending())):
            done.append(row := random.choice(rows))
            jobs.run_next(Outbox.objects.filter(pk=row.pk))
    stores.run_jobs()
    assert is_in_step()

    Outbox.objects.bulk_create(done)
    stores.run_jobs()

    assert is_in_step()


def test_waiting_jobs_go_as_one_batch(alice):
    for fan in make_users(20):
        follow(fan, alice)

    jobs.run_next(replication.pending())

    assert (replication.pending().count(), is_in_step()) == (0, True)


def test_a_rebuild_runs_beside_writes_and_may_repeat_a_batch(monkeypatch):
    monkeypatch.setattr(replication, "REBUILD_BATCH", 2)
    random = Random(2)
    load_edges(NamedEdge(f"n{a}", f"n{b}") for a in range(8) for b in random.sample(range(8), 3))
    users = list(vars(people(*(f"n{n}" for n in range(8)))).values())
    rebuild = Outbox.objects.filter(handler=replication.rebuild.name)

    while jobs.run_next(rebuild):
        if row := rebuild.first():
            assert path_and_source(users[0], make_user()) == ("", "sql")
            if row.progress[1] < users[4].id:
                replication.rebuild.step(row.progress)
        for _ in range(3):
            random.choice([follow, unfollow])(*random.sample(users, 2))
        jobs.run_next(Outbox.objects.filter(handler=replication.copy_follows.name))
    stores.run_jobs()

    assert is_in_step()


def test_a_wipe_in_the_middle_of_a_rebuild_is_not_taken_for_a_whole_graph(graph, monkeypatch):
    monkeypatch.setattr(replication, "REBUILD_BATCH", 1)
    load_edges(NamedEdge(f"n{n}", f"n{n + 1}") for n in range(5))
    for _ in range(2):
        jobs.run_next(replication.pending())

    graph.flushall()
    stores.run_jobs()
    assert not is_ready()

    stores.build_graph()
    assert is_in_step()


def test_an_ended_follow_is_never_shown_while_its_job_waits():
    the = people("me via goal", "via far goal2", "me a b goal")
    stores.run_jobs()
    assert path_and_source(the.me, the.goal) == ("me via goal", "graph")

    unfollow(the.via, the.goal)

    assert path_and_source(the.me, the.goal) == ("me a b goal", "sql")
    known = Api(the.me).get(SUGGESTIONS, only="friends_of_friends")
    assert {each["account"]["username"] for each in known} == {"far", "b"}


def test_many_ended_follows_cost_suggestions_few_queries():
    the = people("me via")
    load_edges(NamedEdge("via", f"n{n}") for n in range(101))
    stores.run_jobs()
    *ended, kept = User.objects.filter(username__startswith="n").order_by("pk")
    unfollow_many(follower_id=the.via.id, followee_ids=[each.id for each in ended])

    with measured() as cost:
        [known] = Api(the.me).get(SUGGESTIONS, only="friends_of_friends", limit=1)

    assert known["account"]["username"] == kept.username
    assert sum(query.startswith("SELECT followee_id, array_agg(") for query in cost.queries) == 7


def test_sql_answers_for_ones_own_new_follows_and_when_the_workers_are_behind():
    the = people("via goal", "me", "other")
    stores.run_jobs()
    follow(the.me, the.via)
    assert path_and_source(the.me, the.goal) == ("me via goal", "sql")

    stores.run_jobs()
    follow(the.goal, the.other)
    Outbox.objects.update(run_at=timezone.now() - timedelta(seconds=5))

    assert path_and_source(the.me, the.other) == ("me via goal other", "sql")


@pytest.mark.faults
def test_while_it_is_down_sql_answers_and_its_jobs_wait(graph):
    the = people("me via goal", "other")
    stores.run_jobs()

    with stores.refusing(graph):
        follow(the.goal, the.other)
        assert not jobs.run_next(replication.pending())
        assert path_and_source(the.me, the.other) == ("me via goal other", "sql")
        stores.assert_reconciled()

    stores.run_jobs()
    assert is_in_step()


def test_after_a_wipe_answers_stay_right_and_real_workers_refill_it(graph, start_celery):
    the = people("me via goal", "other")
    stores.run_jobs()
    graph.flushall()
    assert path_and_source(the.me, the.goal) == ("me via goal", "sql")

    start_celery(beat=True)
    stores.eventually(is_ready)
    follow(the.goal, the.other)
    stores.eventually(lambda: not replication.pending().exists())

    assert path_and_source(the.me, the.other) == ("me via goal other", "graph")


def test_a_build_from_before_a_restart_is_made_again(graph):
    before = falkor.current_build()
    graph.execute_command("GRAPH.QUERY", falkor.GRAPH, "MATCH (b:Build) SET b.server = 'earlier'")

    stores.build_graph()

    assert is_ready()
    assert falkor.current_build() != before


def test_ids_too_sparse_for_it_leave_the_answers_to_sql():
    the = people("me via")
    follow(the.via, far := make_user("far", id=2**53 + 1))

    stores.run_jobs()
    stores.build_graph()

    assert path_and_source(the.me, far) == ("me via far", "sql")


def test_reconcile_finds_and_mends_missing_and_stray_follows():
    the = people("a b c d")
    stores.assert_reconciled()  # What waits in the outbox is no difference.
    stores.run_jobs()
    falkor.replace_pairs([(the.a.id, the.b.id)], present=[(the.b.id, the.a.id)])

    output = stores.manage("reconcile")
    stores.run_jobs()

    assert output.splitlines()[:-2] == [
        f"follows of {user.id} in the graph database: {detail}"
        for user, detail in [
            (the.a, "1 missing; 0 stray"),
            (the.b, "0 missing; 1 stray"),
        ]
    ]
    assert is_in_step()


@pytest.mark.parametrize("write", ["follow", "import"])
@pytest.mark.parametrize("off", ["the writer", "the worker", "both"])
def test_no_change_is_missed_while_some_process_has_it_off(settings, off, write):
    the = people("me via", "goal")
    stores.run_jobs()
    url = settings.GRAPH_URL

    settings.GRAPH_URL = url if off == "the worker" else ""
    follow(the.via, the.goal) if write == "follow" else load_edges([NamedEdge("via", "goal")])
    settings.GRAPH_URL = url if off == "the writer" else ""
    stores.run_jobs()
    settings.GRAPH_URL = url

    assert not replication.pending().exists()
    assert path_and_source(the.me, the.goal)[0] == "me via goal"
    stores.build_graph()
    assert path_and_source(the.me, the.goal) == ("me via goal", "graph")


def test_a_build_that_sql_has_no_record_of_is_not_used(graph):
    """As one from an earlier release, or on a server that the site left for another."""
    the = people("me via goal")
    stores.run_jobs()
    graph.execute_command("GRAPH.QUERY", falkor.GRAPH, "MATCH (b:Build) SET b.token = 'another'")
    assert path_and_source(the.me, the.goal) == ("me via goal", "sql")

    stores.build_graph()

    assert path_and_source(the.me, the.goal) == ("me via goal", "graph")
