import pytest
import requests

from accounts.models import User
from core.errors import Refused
from follows.models import Follow, FollowRequest
from follows.relations.services import approve
from tests.support import stores
from tests.support.people import Api, change, follow, restore, suspend
from tests.support.races import uncommitted

REQUESTS = "follow_requests"


def test_following_twice_changes_nothing(alice, bob, locked):
    api = Api(bob)

    assert api.act("follow", alice) == api.act("follow", alice)
    assert api.act("follow", locked) == api.act("follow", locked)
    assert Api(locked).walk(REQUESTS) == [bob.id]
    for _ in range(2):
        assert Api(locked).post(f"{REQUESTS}/{bob.id}/authorize")["followed_by"]
    assert api.act("follow", locked)["following"]

    assert (api.counts(bob), FollowRequest.objects.count()) == ((0, 2), 0)
    assert [api.act("unfollow", each)["status"] for each in (alice, locked)] == ["none", "none"]
    assert api.counts(bob) == (0, 0)


def test_an_answer_is_seen_by_the_next_read_in_any_process(site, bob, carol, locked):
    owner, asking = Api(locked), {user: Api(user) for user in (bob, carol)}

    def remote(api, path):
        headers = {"Authorization": f"Bearer {api.token}"}
        return requests.get(f"{site}/api/v1/{path}", headers=headers).json()

    def seen():
        pending = [row["username"] for row in remote(owner, REQUESTS)]
        followers = [row["username"] for row in remote(owner, f"accounts/{locked.id}/followers")]
        theirs = [
            remote(api, f"accounts/relationships?id={locked.id}")[0] for api in asking.values()
        ]
        return pending, followers, [(each["following"], each["requested"]) for each in theirs]

    for api in asking.values():
        api.act("follow", locked)
    assert [seen() for _ in range(4)] == [(["carol", "bob"], [], [(False, True)] * 2)] * 4

    owner.post(f"{REQUESTS}/{bob.id}/authorize")
    owner.post(f"{REQUESTS}/{carol.id}/reject")

    assert [seen() for _ in range(4)] == [([], ["bob"], [(True, False), (False, False)])] * 4


def test_one_can_ask_again(bob, locked):
    owner, api = Api(locked), Api(bob)

    for answer in ("reject", "authorize", "authorize"):
        assert api.act("follow", locked)["requested"]
        assert (owner.walk(REQUESTS), api.walk(f"{REQUESTS}/sent")) == ([bob.id], [locked.id])
        outcome = owner.post(f"{REQUESTS}/{bob.id}/{answer}")
        assert (outcome["followed_by"], outcome["requested_by"]) == (answer == "authorize", False)
        api.act("unfollow", locked)


def test_a_request_counts_for_nothing_and_can_be_withdrawn(bob, locked):
    owner, api = Api(locked), Api(bob)

    assert api.act("follow", locked)["status"] == "none"
    assert (api.counts(locked), api.lists(locked)) == ((0, 0), ([], []))
    assert owner.get("accounts/verify_credentials")["source"]["follow_requests_count"] == 1

    assert not api.act("unfollow", locked)["requested"]
    assert owner.walk(REQUESTS) == []
    assert owner.refusal("post", f"{REQUESTS}/{bob.id}/authorize")[0] == 404


def test_unlocking_approves_with_the_options_asked_for(bob, locked):
    api = Api(bob)
    api.act("follow", locked, reblogs=False, daily_cap=3)
    api.act("follow", locked, notify=True)

    Api(locked).request("patch", "accounts/update_credentials", {"locked": False})

    found = api.relationship(locked)
    names = ("following", "requested", "showing_reblogs", "notifying", "daily_cap")
    assert [found[name] for name in names] == [True, False, False, True, 3]
    assert (api.counts(locked), Api(locked).walk(REQUESTS)) == ((1, 0), [])


def test_unlocking_waits_for_a_request_on_its_way(bob, locked):
    with uncommitted(lambda: follow(bob, locked)):
        change(locked, locked=False)

    assert Api(bob).status(locked) == "following"


def test_many_requests_are_approved_in_batches(locked):
    askers = User.objects.bulk_create(User(username=f"n{n}") for n in range(4_200))
    FollowRequest.objects.bulk_create(FollowRequest(follower=u, followee=locked) for u in askers)

    change(locked, locked=False)
    assert 0 < Follow.objects.count() < 4_200
    assert follow(askers[-1], locked)
    stores.run_jobs()

    assert (Api().counts(locked), FollowRequest.objects.count()) == ((4_200, 0), 0)
    stores.assert_reconciled()


def test_a_suspended_requester_is_hidden_and_follows_once_restored(bob, locked):
    follow(bob, locked)
    suspend(bob)
    assert Api(locked).walk(REQUESTS) == []

    approve(followee_id=locked.id, follower_id=bob.id)
    assert Api().counts(locked) == (0, 0)
    restore(bob)

    assert Api().lists(locked) == ([bob.id], [])


def test_the_orm_makes_requests_only_of_locked_accounts(alice, bob, locked):
    request = FollowRequest.objects.create(follower=bob, followee=locked)
    assert Api(bob).relationship(locked)["requested"]
    with pytest.raises(Refused, match="Only a locked account"):
        FollowRequest.objects.create(follower=bob, followee=alice)
    assert Api(bob).status(alice) == "none"

    Follow.objects.create(follower=bob, followee=locked)

    assert request.delete() == (0, {})
    assert Api(bob).status(locked) == "following"
