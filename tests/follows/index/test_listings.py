import pytest

from accounts.models import User
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support.people import Api, befriend, block, change, follow, make_users

SETS = ["mutuals", "common_following", "followers_you_know", "new_to_you", "all_following"]


@pytest.mark.usefixtures("from_either_store")
@pytest.mark.parametrize("hot_from", [10_000, 100])
def test_each_set_of_large_lists_is_whole_with_its_total(alice, bob, settings, hot_from):
    settings.SOCIALGRAPH_HOT_FOLLOWERS = hot_from
    mine, theirs, fans = range(0, 1_300), range(1_250, 1_900, 3), range(0, 2_400, 20)
    load_edges(
        [NamedEdge("alice", f"n{n}") for n in mine]
        + [NamedEdge("bob", f"n{n}") for n in theirs]
        + [NamedEdge(f"n{n}", "bob") for n in fans]
    )
    by_name, api = dict(User.objects.values_list("username", "id")), Api(alice)
    new = [n for n in theirs if n not in mine]
    expected = {
        "mutuals": [n for n in theirs if n in fans],
        "common_following": [n for n in mine if n in theirs],
        "followers_you_know": [n for n in mine if n in fans],
        "new_to_you": new,
        "all_following": [*mine, *new],
    }

    for name, numbers in expected.items():
        path, accounts = f"accounts/{bob.id}/{name}", [by_name[f"n{n}"] for n in numbers[::-1]]
        assert (api.walk(path, limit=80), api.total(path)) == (accounts, len(accounts))


def test_every_row_shows_my_status(alice, bob):
    friend, idol, fan, _stranger = others = make_users(4)
    befriend(alice, friend)
    follow(alice, idol)
    follow(fan, alice)
    for other in reversed(others):
        follow(other, bob)

    rows = Api(alice).get(f"accounts/{bob.id}/followers")

    assert [row["status"] for row in rows] == ["mutual", "following", "follower", "none"]


@pytest.mark.parametrize("hide", [lambda owner, viewer: change(owner, hides_lists=True), block])
def test_nothing_worked_out_from_a_hidden_list_is_shown(alice, bob, carol, hide):
    befriend(bob, carol)
    follow(alice, carol)
    follow(bob, make_users(1)[0])
    api, paths = (
        Api(alice),
        [f"accounts/{bob.id}/{name}" for name in ["followers", "following", *SETS]],
    )
    assert all(api.total(path) for path in paths)

    hide(bob, alice)

    assert [(api.get(path), api.total(path)) for path in paths] == [([], 0)] * 7
    assert api.get("accounts/familiar_followers", id=bob.id) == [
        {"id": str(bob.id), "accounts": []}
    ]
    assert (api.counts(bob), api.lists(carol)) == ((1, 2), ([alice.id, bob.id], [bob.id]))
    assert Api(bob).walk(f"accounts/{bob.id}/mutuals") == [carol.id]


def test_familiar_followers_leave_out_those_who_hide_their_lists(alice, bob, carol):
    shown, shy = make_users(2)
    change(shy, hides_lists=True)
    for known in (shown, shy):
        follow(alice, known)
        follow(known, bob)

    found = Api(alice).get("accounts/familiar_followers", id=[bob.id, 999_999, carol.id])

    assert [(int(each["id"]), [int(a["id"]) for a in each["accounts"]]) for each in found] == [
        (bob.id, [shown.id]),
        (carol.id, []),
    ]
