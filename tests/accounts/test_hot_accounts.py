from functools import partial

import pytest

from accounts.models import FollowerBucket, UserStat
from core.db import sql
from core.db.paging import Window
from follows.models import Follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import citus, stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import Api, befriend, block, follow, ids, make_user, make_users, unfollow
from tests.support.races import in_parallel


@pytest.fixture(autouse=True)
def _hot_at_three(settings):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = 3


def stat(user):
    return sql.rows(
        "SELECT xmin::text, follower_count, is_hot FROM user_stat WHERE user_id = %s", [user.id]
    )[0]


def test_an_account_turns_hot_for_good_and_its_count_stays_exact(alice):
    fans, api = make_users(6), Api()

    for number, fan in enumerate(fans, 1):
        follow(fan, alice)
        assert (api.counts(alice)[0], api.lists(alice)[0]) == (number, ids(fans[:number])[::-1])
        assert stat(alice)[1:] == (min(number, 3), number >= 3)
    assert not stores.cache.exists(stores.key(f"followers:{{{alice.id}}}"))
    for fan in fans:
        unfollow(fan, alice)

    assert (api.counts(alice), api.lists(alice), stat(alice)[2]) == ((0, 0), ([], []), True)
    stores.assert_reconciled()


def test_a_follow_of_a_hot_account_does_not_touch_its_row(alice, bob):
    load_edges(NamedEdge(f"n{n}", "alice") for n in range(3))
    before = stat(alice)

    follow(bob, alice)

    assert (stat(alice), FollowerBucket.objects.get().followers) == (before, 1)


def test_followers_racing_across_the_threshold_are_all_counted(alice, bob):
    fans = make_users(30)
    befriend(alice, bob)

    in_parallel([partial(block, alice, bob), *(partial(befriend, fan, alice) for fan in fans)])

    assert Api().counts(alice) == (30, 30)
    stores.assert_reconciled()


def test_reconcile_corrects_a_wrong_bucket(alice):
    for fan in make_users(5):
        follow(fan, alice)
    FollowerBucket.objects.update(followers=-40)
    stores.flush()
    assert Api().counts(alice) == (0, 0)

    stores.manage("reconcile")

    assert (Api().counts(alice), UserStat.objects.get(user=alice).is_hot) == ((5, 0), True)


@pytest.mark.parametrize("name", ["followers", "followers_you_know"])
def test_a_hot_list_costs_the_same_at_any_size(name):
    def scenario(followers):
        alice, bob = make_user("alice"), make_user("bob")
        load_edges(
            [NamedEdge("bob", "n7"), *(NamedEdge(f"n{n}", "alice") for n in range(followers))]
        )
        api = Api(bob)
        api.get(f"accounts/{alice.id}/{name}")

        with measured() as cost:
            assert api.get(f"accounts/{alice.id}/{name}")

        return cost

    assert_same(*at_sizes(scenario, 50, 3_000), queries=3, round_trips=6)


@pytest.mark.skipif(
    citus.workers() != [], reason="on Citus, the shards' pages are merged by a sort"
)
def test_a_page_of_followers_reads_no_other_accounts_rows(alice):
    """With most of the table hers, the primary key looks the cheaper way."""
    load_edges(NamedEdge(f"n{n}", "alice" if n < 9_000 else "bob") for n in range(10_000))

    plan = Window(41).select(Follow.objects.all(), followee_id=alice.id).explain(analyze=True)

    assert "follow_followers" in plan
    assert "Rows Removed" not in plan
    assert "Sort" not in plan
