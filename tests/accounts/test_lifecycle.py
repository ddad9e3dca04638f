import pytest

from accounts.models import User
from core.errors import NotFound
from core.outbox import jobs
from follows.models import Block, DormantFollow, Follow, FollowRequest, Mute
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.people import (
    Api,
    befriend,
    block,
    follow,
    ids,
    links,
    make_user,
    make_users,
    mute,
    restore,
    signed_in,
    suspend,
)
from tests.support.races import uncommitted

ADMIN = "admin:write"


def test_a_suspended_account_leaves_everything_and_comes_back_in_its_place(alice, bob, carol):
    befriend(alice, bob)
    follow(carol, alice)
    api, own, browser = Api(alice), Api(bob), signed_in(bob)
    own.publish()

    def seen():
        return api.counts(alice), api.lists(alice), api.walk("timelines/home")

    before = seen()
    suspend(bob)

    assert seen() == ((1, 0), ([carol.id], []), [])
    assert api.get(f"accounts/{bob.id}")["suspended"]
    assert (api.counts(bob), api.lists(bob)) == ((0, 0), ([], []))
    assert api.get("accounts/relationships", id=bob.id) == []
    assert api.get("accounts/relationships", id=bob.id, with_suspended=1)[0]["status"] == "none"
    assert Api(carol).refusal("post", f"accounts/{bob.id}/follow")[0] == 404
    assert own.refusal("get", "accounts/verify_credentials")[0] == 401
    assert browser.get("/settings/profile").status_code == 302

    restore(bob)
    assert (seen(), own.status(alice)) == (before, "mutual")


def test_a_follower_can_be_removed_while_suspended(alice, bob):
    follow(bob, alice)
    suspend(bob)

    assert not Api(alice).act("remove_from_followers", bob)["followed_by"]
    restore(bob)

    assert (Api(bob).status(alice), Api().counts(alice)) == ("none", (0, 0))


def test_a_follow_comes_back_only_when_both_ends_have(alice, bob):
    follow(alice, bob)
    suspend(alice)
    suspend(bob)

    restore(alice)
    assert Api().counts(alice) == (0, 0)
    restore(bob)
    assert Api().counts(alice) == (0, 1)


def test_pages_stay_full_when_the_newest_followers_are_suspended(alice, bob):
    fans = make_users(60)
    for fan in fans:
        follow(fan, alice)
    for fan in fans[40:]:
        suspend(fan)
    api = Api(bob)

    first = api.request("get", f"accounts/{alice.id}/followers", limit=20)
    second = api.request("get", links(first)["next"])

    assert [int(row["id"]) for row in first.json() + second.json()] == ids(fans[:40])[::-1]
    assert (len(first.json()), "next" in links(second)) == (20, False)


def test_batches_that_overlap_a_change_of_mind_end_right(alice):
    load_edges(NamedEdge(f"n{n}", "alice") for n in range(5_000))
    order = Api().walk(f"accounts/{alice.id}/followers", limit=80)

    suspend(alice)
    assert 0 < DormantFollow.objects.count() < 5_000
    restore(alice)
    jobs.run_next(jobs.due())
    suspend(alice)
    stores.assert_reconciled()
    restore(alice)
    stores.run_jobs()

    assert Api().walk(f"accounts/{alice.id}/followers", limit=80) == order
    assert Api().counts(alice) == (5_000, 0)
    stores.assert_reconciled()


@pytest.mark.parametrize("leave", [suspend, User.delete])
def test_no_follow_is_left_behind_whichever_commits_first(alice, bob, carol, leave):
    with uncommitted(lambda: follow(alice, bob)):
        leave(bob)
    with uncommitted(lambda: leave(carol)), pytest.raises(NotFound):
        follow(alice, carol)

    assert (Follow.objects.count(), Api().counts(alice)) == (0, (0, 0))


def test_deleting_my_account_takes_my_password_and_leaves_no_row(alice, bob, carol, locked):
    me = make_user("me", password="my own words")
    befriend(me, alice)
    follow(me, locked)
    follow(carol, me)
    suspend(carol)
    block(bob, me)
    mute(me, alice)
    api = Api(me)

    assert api.refusal("post", "accounts/delete", {"confirmation": "me"})[0] == 403
    assert api.post("accounts/delete", confirmation="my own words") == {}

    assert [
        model.objects.count() for model in (Follow, FollowRequest, DormantFollow, Block, Mute)
    ] == [0] * 5
    assert not User.objects.filter(username="me").exists()
    assert not restore(me)


def test_guessing_the_password_is_limited():
    api = Api(make_user(password="my own words"))

    statuses = [api.refusal("post", "accounts/delete", {"confirmation": "x"})[0] for _ in range(11)]

    assert statuses == [403] * 10 + [429]


def test_only_staff_with_an_admin_token_suspend_and_restore(alice, bob):
    root = make_user(is_staff=True, is_superuser=True)
    path, body = f"admin/accounts/{bob.id}", {"type": "suspend"}

    for api in (Api(root), Api(alice, scopes=ADMIN), Api(make_user(is_staff=True), scopes=ADMIN)):
        assert api.refusal("post", f"{path}/action", body)[0] == 403
    api = Api(root, scopes=ADMIN)
    assert api.refusal("post", f"admin/accounts/{root.id}/action", body)[0] == 403

    api.post(f"{path}/action", **body)
    assert Api().get(f"accounts/{bob.id}")["suspended"]
    api.post(f"{path}/unsuspend")
    assert not Api().get(f"accounts/{bob.id}")["suspended"]
