"""Public graphs whose true figures were worked out elsewhere."""

import json
import re
from random import Random

import networkx
import pytest

from accounts.models import User
from accounts.profiles.selectors import account_by_name
from core.db import shards
from core.db.paging import Cursor
from core.models import Outbox
from feeds.timelines.home.inboxes import Inbox
from feeds.timelines.selectors import home_feed
from follows.discovery.paths import path_between
from follows.models import Follow
from socialgraph.operations.models import ReconcileRun
from tests.support import citus, stores
from tests.support.costs import measured
from tests.support.graphs import took_steps_in_sql
from tests.support.people import Api


def node(number):
    return User.objects.get(username=f"u{number}")


def compare_paths(file, settings):
    """On each back end, against networkx."""
    true = networkx.read_edgelist(file, create_using=networkx.DiGraph, data=False)
    random, nodes = Random(1), sorted(true)
    pairs = [random.sample(nodes, 2) for _ in range(500)]
    accounts = {n: account_by_name(f"u{n}").id for pair in pairs for n in pair}
    lengths = [
        networkx.has_path(true, *p) and networkx.shortest_path_length(true, *p) for p in pairs
    ]
    expected = [("found", n) if 0 < n <= 6 else ("none", -1) for n in lengths]
    stores.run_jobs()
    for url in ("", settings.GRAPH_URL):
        settings.GRAPH_URL = url
        with measured() as cost:
            paths = [path_between(accounts[a], accounts[b]) for a, b in pairs]
        assert [(path.outcome, path.length) for path in paths] == expected
        assert took_steps_in_sql(cost) == (not url)


def load_and_compare(shared, name):
    truth = json.loads((shared / "graphs" / "truth.json").read_text())["files"][name]

    output = stores.manage("import_edges", shared / "graphs" / name)

    summary = [int(number.replace(",", "")) for number in re.findall(r": ([\d,]+)", output)]
    assert summary == [
        truth[figure] for figure in ("accounts", "follows", "self_loops", "duplicates")
    ]
    compare(truth)
    return truth


def compare(truth):
    follows = set(Follow.objects.values_list("follower", "followee").iterator())
    assert (User.objects.count(), len(follows)) == (truth["accounts"], truth["follows"])
    assert sum((b, a) in follows for a, b in follows) == 2 * truth["mutual_pairs"]
    for popular in truth["most_followed"]:
        user = node(popular["account"])
        followers = Api().walk(f"accounts/{user.id}/followers", limit=80)
        assert (
            Api().counts(user)[0] == len(followers) == len(set(followers)) == popular["followers"]
        )
    for pair in truth["sample_pairs"]:
        api, other = Api(node(pair["a"])), node(pair["b"])
        path = f"accounts/{other.id}/common_following"
        assert api.status(other) == pair["status"]
        assert (
            len(api.walk(path))
            == int(api.request("get", path)["X-Total-Count"])
            == pair["both_follow"]
        )


@pytest.mark.parametrize("name", ["congress.edgelist", "email-Eu-core.txt"])
def test_a_small_graph_equals_its_true_figures(shared, graph, settings, name):
    load_and_compare(shared, name)
    compare_paths(shared / "graphs" / name, settings)


@pytest.mark.long(180)
def test_slashdot_from_import_to_fan_out_to_the_nightly_repair(
    shared, graph, settings, start_celery
):
    settings.SOCIALGRAPH_RATE_LIMITS = False
    load_and_compare(shared, name := "soc-Slashdot0902.txt.gz")
    compare_paths(shared / "graphs" / name, settings)
    star = node(2494)
    followers = Api().lists(star)[0]
    readers = followers[:1_500]
    for id in readers:
        home_feed(id, Cursor())
    damaged = f"followers:{{{star.id}}}"
    assert stores.cache.zrem(stores.key(damaged), followers[0]) == 1
    start_celery(beat=True, SOCIALGRAPH_RECONCILE_CRON="* * * * *")

    post = Api(star).publish()

    stores.eventually(lambda: not Outbox.objects.filter(queue="fanout").exists())
    assert [id for id in followers if post in stores.members(Inbox(id).key)] == readers
    assert sum(home_feed(id, Cursor()).items[0].id == post for id in followers) == 2_552

    finished = ReconcileRun.objects.exclude(finished_at=None)
    stores.eventually(finished.exists, seconds=240)
    assert [finding.subject for finding in finished.earliest("id").findings.all()] == [damaged]
    assert Api().lists(star)[0] == followers


@pytest.mark.undivided
@pytest.mark.skipif(len(citus.workers()) < 3, reason="DATABASE_URL is no Citus with three workers")
def test_slashdot_is_the_same_once_distributed_and_once_rebalanced(shared):
    if shards.in_use():
        pytest.skip("an earlier test has distributed the tables: run this one alone")
    truth = load_and_compare(shared, "soc-Slashdot0902.txt.gz")

    for workers in (2, 3):
        output = citus.distribute(citus.workers()[:workers])

        placed = re.findall(r": (\d+) shards", output)
        assert len(placed) == workers
        assert min(map(int, placed)) >= 8
        stores.flush()
        compare(truth)
    stores.assert_reconciled()


@pytest.mark.parametrize(
    ("name", "accounts", "follows"),
    [
        ("edges-snap.txt", 2, 1),
        ("edges-snap.txt.gz", 2, 1),
        ("edges-konect.txt", 2, 2),
        ("edges-header.csv", 3, 2),
        ("edges-networkx.edgelist", 3, 3),
    ],
)
def test_other_tools_edge_lists(shared, name, accounts, follows):
    stores.manage("import_edges", shared / "import-samples" / name)

    assert (User.objects.count(), Follow.objects.count()) == (accounts, follows)
