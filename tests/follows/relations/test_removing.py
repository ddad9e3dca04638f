from functools import partial

import pytest

from core.cache import trust
from core.errors import Refused
from core.models import Outbox
from follows.models import Follow
from tests.support.costs import assert_same, measured
from tests.support.people import Api, block, follow, ids, make_users, unfollow
from tests.support.races import in_parallel, stalled_after_commit, uncommitted


def test_removed_followers_are_counted_once(alice, bob):
    fans, api = make_users(5), Api(alice)
    for fan in fans:
        follow(fan, alice)

    def seen():
        return api.counts(alice)[0], len(api.lists(alice)[0])

    for fan in fans[:3]:
        assert not api.act("remove_from_followers", fan)["followed_by"]
    assert seen() == (2, 2)
    api.act("remove_from_followers", fans[0])
    assert seen() == (2, 2)
    follow(bob, alice)
    assert seen() == (3, 3)


def test_parallel_requests_leave_exact_counts(alice, bob):
    callers = [Api(user) for user in [bob, *make_users(49)]]

    in_parallel([partial(api.act, "follow", alice) for api in callers])
    assert Api().counts(alice) == (50, 0)
    in_parallel([partial(Api(bob).act, "unfollow", alice) for _ in range(10)])

    assert (Api().counts(alice), Api().counts(bob)) == ((49, 0), (0, 0))


def test_many_are_removed_at_the_cost_of_two(alice):
    fans, api = make_users(102), Api(alice)
    for fan in fans:
        follow(fan, alice)
    path, costs = "accounts/remove_from_followers", []

    assert api.refusal("post", path, {"id": ids(fans)})[0] == 422
    assert api.counts(alice) == (102, 0)
    for chosen in (fans[:2], fans[2:]):
        with measured() as cost:
            outcomes = api.post(path, id=ids(chosen))
        assert [(int(each["id"]), each["status"]) for each in outcomes] == [
            (fan.id, "none") for fan in chosen
        ]
        costs.append(cost)

    assert_same(*costs, queries=12, round_trips=9)
    assert (api.counts(alice), api.lists(alice)) == ((0, 0), ([], []))


def test_deleting_an_old_copy_of_a_row_leaves_its_successor(alice, bob):
    old = Follow.objects.create(follower=alice, followee=bob)
    unfollow(alice, bob)
    follow(alice, bob)

    assert old.delete() == (0, {})
    assert Api(alice).status(bob) == "following"


@pytest.mark.parametrize(
    "second", [block, lambda me, bob: Api(me).post("accounts/unfollow", id=[bob.id, bob.id + 1])]
)
def test_a_write_that_a_stalled_twin_has_half_done_is_seen_whole(alice, bob, carol, second):
    follow(alice, bob)
    follow(alice, carol)
    Api().lists(bob)
    trust.check()

    with stalled_after_commit():
        unfollow(alice, bob)
    second(alice, bob)

    assert not Outbox.objects.exclude(queue="graph").exists()
    assert (Api().counts(bob), Api().lists(bob)) == ((0, 0), ([], []))


def test_saving_a_row_cannot_revive_a_follower_who_is_being_removed(bob, locked):
    row = Follow.objects.create(follower=bob, followee=locked)

    with uncommitted(lambda: unfollow(bob, locked)), pytest.raises(Refused, match="revived"):
        row.save()


def test_saving_some_fields_of_an_old_copy_leaves_the_others(alice, bob):
    old = Follow.objects.create(follower=alice, followee=bob)
    follow(alice, bob, daily_cap=3)

    old.notifies = True
    old.save(update_fields=["notifies"])

    assert Follow.objects.values_list("notifies", "daily_cap").get() == (True, 3)
