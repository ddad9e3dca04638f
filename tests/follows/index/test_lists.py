import pytest

from accounts.models import User
from follows.index.selectors import hidden_among, may_see_lists
from follows.relations.selectors import relationships_by_id
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import Api, block, follow, links, make_user, make_users, suspend, unfollow


@pytest.fixture
def fans(alice):
    """alice's seven followers, latest first."""
    users = make_users(7)
    for user in reversed(users):
        follow(user, alice)
    return users


@pytest.mark.usefixtures("from_either_store")
@pytest.mark.parametrize(("limit", "sizes"), [(1, [1] * 7), (3, [3, 3, 1]), (7, [7]), (80, [7])])
def test_a_walk_gives_each_follower_once_and_no_empty_page(alice, fans, limit, sizes):
    pages = Api().pages(f"accounts/{alice.id}/followers", limit=limit)

    assert [len(page) for page in pages] == sizes
    assert [int(row["id"]) for page in pages for row in page] == [fan.id for fan in fans]


@pytest.mark.usefixtures("from_either_store")
def test_changes_between_two_pages_shift_nothing(alice, bob, fans):
    api = Api()
    first = api.request("get", f"accounts/{alice.id}/followers", limit=3)

    unfollow(fans[2], alice)
    follow(bob, alice)

    assert api.walk(links(first)["next"]) == [fan.id for fan in fans[3:]]
    assert [row["username"] for row in api.get(links(first)["prev"])] == ["bob"]


def test_a_cached_set_is_changed_in_place(alice, bob, fans):
    Api().lists(alice)

    follow(bob, alice)
    follow(alice, bob)
    unfollow(fans[0], alice)

    assert stores.members(f"followers:{{{alice.id}}}") == {bob.id, *(fan.id for fan in fans[1:])}
    assert stores.members(f"following:{{{alice.id}}}") == {bob.id}


def test_a_write_never_makes_a_partial_set(alice, bob, fans):
    follow(bob, alice)

    assert stores.cache.keys("*follow[ei]*") == []


@pytest.mark.usefixtures("from_either_store")
def test_common_follows_of_large_lists_are_whole_and_in_my_order(alice, bob):
    load_edges(
        [NamedEdge("alice", f"n{n}") for n in range(1_600)]
        + [NamedEdge("bob", f"n{n}") for n in reversed(range(2_400)) if n % 50 == 0 or n > 1_550]
    )
    ids = dict(User.objects.values_list("username", "id"))
    common = [ids[f"n{n}"] for n in reversed(range(1_600)) if n % 50 == 0 or n > 1_550]
    api, path = Api(alice), f"accounts/{bob.id}/common_following"

    assert api.walk(path, limit=7) == common
    assert api.request("get", path).headers["X-Total-Count"] == str(len(common))
    upwards = api.pages(path, rel="prev", min_id=0, limit=30)
    assert [int(row["id"]) for page in reversed(upwards) for row in page] == common


def test_two_empty_lists_have_nothing_in_common(alice, bob):
    response = Api(alice).request("get", f"accounts/{bob.id}/common_following")

    assert (response.json(), response.headers["X-Total-Count"]) == ([], "0")


@pytest.mark.parametrize("name", ["followers", "following", "common_following"])
def test_a_warm_list_runs_no_sql(name):
    def scenario(size):
        alice, bob = make_user("alice"), make_user("bob")
        for user in make_users(size):
            for two in [(alice, user), (bob, user), (user, bob)]:
                follow(*two)
        api = Api(alice)
        api.get(f"accounts/{bob.id}/{name}")

        with measured() as cost:
            assert len(api.get(f"accounts/{bob.id}/{name}")) == size

        return cost

    assert_same(*at_sizes(scenario, 1, 40), queries=0, round_trips=9)


def test_the_search_passes_over_exactly_the_lists_that_are_refused_or_blocked(alice):
    shown, suspended, blocker, blocked = others = make_users(4)
    ids = [alice.id, make_user(hides_lists=True).id, *(each.id for each in others)]
    suspend(suspended), block(blocker, alice), block(alice, blocked)

    owners = relationships_by_id(alice.id, ids, with_suspended=True)

    refused = {id for id, owner in owners.items() if not may_see_lists(alice.id, owner)}
    assert hidden_among(alice.id, ids) == refused | {blocked.id} == set(ids) - {alice.id, shown.id}
