import pytest
from django.db import IntegrityError

from accounts.models import User, UserStat
from feeds.models import Post
from follows.models import Follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.people import Api, follow, make_user


def test_a_name_is_unique_whatever_its_case(alice):
    with pytest.raises(IntegrityError, match="unique_in_any_case"):
        make_user("ALICE")


@pytest.mark.parametrize("acct", ["alice", "ALICE", "@alice", "alice@testserver"])
def test_lookup_finds_each_form_of_a_name(alice, acct):
    assert Api().get("accounts/lookup", acct=acct)["id"] == str(alice.id)


def test_a_name_that_changes_hands_leads_to_its_new_owner(alice, bob):
    api = Api()
    api.get("accounts/lookup", acct="alice")

    alice.username, bob.username = "alicia", "alice"
    alice.save()
    bob.save()

    assert api.get("accounts/lookup", acct="alice")["id"] == str(bob.id)
    assert api.get(f"accounts/{alice.id}")["username"] == "alicia"


@pytest.mark.parametrize(
    "delete", [User.delete, lambda user: User.objects.filter(pk=user.pk).delete()]
)
def test_a_deleted_account_leaves_every_count_list_and_feed(alice, bob, carol, delete):
    for two in [(alice, bob), (bob, alice), (alice, carol)]:
        follow(*two)
    Api(bob).publish()
    api = Api(alice)
    assert (api.counts(alice), len(api.walk("timelines/home")), len(api.lists(alice)[1])) == (
        (1, 2),
        1,
        2,
    )

    delete(bob)

    assert (api.counts(alice), api.lists(alice)) == ((0, 1), ([], [carol.id]))
    assert api.walk("timelines/home") == []
    assert (User.objects.count(), UserStat.objects.count(), Post.objects.count()) == (2, 2, 0)
    assert api.get("accounts/lookup", acct=make_user("bob").username)["followers_count"] == 0


def test_a_large_account_goes_at_once_and_its_rows_in_batches(alice):
    load_edges(NamedEdge(f"n{n}", "alice") for n in range(5_000))

    alice.delete()

    assert Api().request("get", f"accounts/{alice.id}").status_code == 404
    assert 0 < Follow.objects.count() < 5_000
    alice.save()
    assert Api().request("get", f"accounts/{alice.id}").status_code == 404
    stores.run_jobs()
    assert not Follow.objects.exists()
    assert not UserStat.objects.filter(following_count__gt=0).exists()
    assert not User.objects.filter(username="alice").exists()
