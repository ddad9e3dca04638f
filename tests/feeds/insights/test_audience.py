import pytest
from django.utils import timezone

from accounts.models import User
from feeds.insights import audience
from feeds.insights.jobs import start_closing
from feeds.models import FollowerSketch
from follows.models import Follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.graphs import people
from tests.support.people import Api, change


def ask(viewer, *users):
    return Api(viewer).get("audience", **{"id[]": [user.id for user in users]})


def two_stars():
    """With 3,000 followers each, and 5,000 together."""
    load_edges(
        NamedEdge(f"n{n + start}", star)
        for star, start in (("a", 0), ("b", 2_000))
        for n in range(3_000)
    )
    return User.objects.get(username="a"), User.objects.get(username="b")


def test_a_follower_of_two_accounts_counts_once(alice):
    the = people("x a", "x b", "y b", "z c")

    assert ask(alice, the.a, the.b) == {
        "count": 2,
        "approximate": True,
        "complete": True,
        "account_ids": [str(the.a.id), str(the.b.id)],
    }


def test_a_hidden_list_adds_nothing_but_for_its_owner(alice):
    the = people("x open", "y shy")
    change(the.shy, hides_lists=True)

    found = ask(alice, the.open, the.shy)

    assert (found["count"], found["account_ids"]) == (1, [str(the.open.id)])
    assert ask(the.shy, the.open, the.shy)["count"] == 2


def test_large_accounts_get_sketches_which_outlive_the_cache(alice, monkeypatch):
    monkeypatch.setattr(audience, "READ_AT_MOST", 1_500)
    monkeypatch.setattr(audience, "BATCH", 1_000)
    stars = two_stars()
    assert ask(alice, *stars)["complete"] is False

    stores.run_jobs()
    stores.cache.flushall()

    found = ask(alice, *stars)
    assert (found["count"], found["complete"]) == (pytest.approx(5_000, rel=0.03), True)
    assert [len(each.registers) <= 12_304 for each in FollowerSketch.objects.all()] == [True] * 2


def test_new_follows_count_at_once_and_ended_ones_after_the_night(alice):
    stars = two_stars()
    ask(alice, *stars)
    stores.run_jobs()

    load_edges(NamedEdge(f"new{n}", "a") for n in range(900))
    assert ask(alice, *stars)["count"] == pytest.approx(5_900, rel=0.03)

    FollowerSketch.objects.all().delete()
    ask(alice, *stars)
    stores.run_jobs()
    Follow.objects.filter(follower__username__startswith="new")._raw_delete("default")
    assert ask(alice, *stars)["count"] == pytest.approx(5_900, rel=0.03)
    start_closing(timezone.now())
    stores.run_jobs()
    assert ask(alice, *stars)["count"] == pytest.approx(5_000, rel=0.03)


@pytest.mark.parametrize(("ids", "status"), [([], 400), (range(1, 22), 422), (["x"], 422)])
def test_it_takes_one_to_twenty_ids(alice, ids, status):
    found, message = Api(alice).refusal("get", "audience", **{"id[]": list(ids)})

    assert (found, message.startswith("id")) == (status, True)
