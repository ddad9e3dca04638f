from itertools import pairwise, permutations
from random import Random

import networkx
import pytest

from follows.discovery import paths
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support.graphs import people
from tests.support.people import Api, block, change, mute, signed_in, suspend


@pytest.fixture
def path(ask):
    def path(viewer, target):
        answer = ask(Api(viewer), f"accounts/{target.id}/path")
        names = " ".join(account["username"] for account in answer["accounts"])
        assert bool(names) == (answer["outcome"] == "found")
        return names or answer["outcome"]

    return path


def test_a_path_follows_the_arrows_for_six_steps_at_most(path):
    the = people("a b c d e f g h")

    assert [path(the.a, to) for to in (the.a, the.b, the.g, the.h)] == [
        "a",
        "a b",
        "a b c d e f g",
        "none",
    ]
    assert path(the.c, the.a) == "none"


@pytest.mark.parametrize(
    "close",
    [
        lambda me, it: change(it, hides_lists=True),
        lambda me, it: suspend(it),
        block,
        lambda me, it: block(it, me),
    ],
    ids=["hidden", "suspended", "blocked", "blocking"],
)
def test_a_path_goes_round_whoever_is_closed_to_the_viewer(path, close):
    the = people("me a short goal", "a b c goal")
    assert path(the.me, the.goal) == "me a short goal"

    close(the.me, the.short)
    assert path(the.me, the.goal) == "me a b c goal"

    close(the.me, the.c)
    assert path(the.me, the.goal) == "none"


def test_the_ends_may_hide_their_lists_and_a_mute_is_no_obstacle(path):
    the = people("me via goal")
    change(the.me, hides_lists=True)
    change(the.goal, hides_lists=True)
    mute(the.me, the.via)
    assert path(the.me, the.goal) == "me via goal"

    block(the.goal, the.me)

    assert path(the.me, the.goal) == "none"


def test_every_path_of_a_random_graph_is_a_shortest_open_one(path):
    random, names = Random(1), [f"n{n}" for n in range(16)]
    edges = random.sample(list(permutations(names, 2)), 34)
    load_edges(NamedEdge(*edge) for edge in edges)
    users, hidden = vars(people(*names)), set(random.sample(names, 3))
    for name in hidden:
        change(users[name], hides_lists=True)

    for start, end in random.sample(list(permutations(names, 2)), 40):
        open_edges = [edge for edge in edges if edge[0] not in hidden - {start}]
        true = networkx.DiGraph(open_edges)
        true.add_nodes_from(names)
        length = networkx.single_source_shortest_path_length(true, start, cutoff=6).get(end, 0)
        steps = list(pairwise(path(users[start], users[end]).split()))
        assert (len(steps), set(steps) <= set(open_edges)) == (length, True)


def test_a_side_that_is_too_wide_is_left_to_the_other(path, settings, monkeypatch):
    monkeypatch.setattr(paths, "LEVEL_BUDGET", 4)
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 5
    the = people("me a b star goal", "me x", *(f"fan{n} star" for n in range(6)))

    assert (path(the.me, the.star), path(the.me, the.goal)) == ("me a b star", "me a b star goal")


def test_a_search_over_its_budget_says_that_it_gave_up(path, monkeypatch):
    the = people(*(f"me a{n}" for n in range(5)), *(f"b{n} goal" for n in range(5)))
    assert path(the.me, the.goal) == "none"

    monkeypatch.setattr(paths, "BUDGET", 4)

    assert path(the.me, the.goal) == "gave_up"
    assert "too many follows" in signed_in(the.me).get("/@goal/connection").text


def test_the_profile_draws_the_path():
    client = signed_in(people("me via goal", "stranger").me)

    drawn = client.get("/@goal/connection").text.partition('class="path"')[2].partition("</ol>")[0]

    assert drawn.index("/@me") < drawn.index("/@via") < drawn.index("/@goal")
    assert "No chain of six" in client.get("/@stranger/connection").text
