"""Readers and writers in the orders that put a stale value into an ordinary cache."""

from dataclasses import make_dataclass

import pytest

from core.cache import trust
from core.cache.values import CachedValues
from core.models import Outbox
from feeds.posts.services.publishing import publish
from tests.support import stores
from tests.support.people import Api, follow, unfollow
from tests.support.races import paused_at, stalled_after_commit


def test_a_paused_reader_cannot_store_a_stale_status(alice, bob):
    follow(alice, bob)
    api = Api(alice)

    with paused_at("follow_status loaded", meanwhile=lambda: unfollow(alice, bob)):
        assert api.status(bob) == "following"

    assert api.status(bob) == "none"


def test_a_paused_reader_cannot_store_a_stale_count(alice, bob):
    api = Api()

    with paused_at("account loaded", meanwhile=lambda: follow(alice, bob)):
        assert api.counts(bob) == (0, 0)

    assert api.counts(bob) == (1, 0)


@pytest.mark.parametrize("evict_lease", [False, True])
def test_a_paused_reader_cannot_store_a_stale_set(alice, bob, carol, evict_lease):
    follow(alice, bob)
    api = Api()

    def meanwhile():
        if evict_lease:
            stores.cache.flushall()
        unfollow(alice, bob)
        follow(carol, bob)

    with paused_at("followers loaded", meanwhile):
        api.get(f"accounts/{bob.id}/followers")

    assert alice.id not in stores.members(f"followers:{{{bob.id}}}")
    assert api.lists(bob) == ([carol.id], [])
    assert stores.cache.keys("*draft*") == []


def test_a_paused_reader_cannot_overwrite_a_newer_fill(alice, bob):
    api = Api(alice)

    def meanwhile():
        follow(alice, bob)
        assert Api(bob).status(alice) == "follower"

    with paused_at("follow_status loaded", meanwhile):
        assert api.status(bob) == "none"

    assert api.status(bob) == "following"


def test_a_paused_reader_cannot_store_an_inbox_that_missed_a_push(alice, bob):
    follow(alice, bob)
    api, posts = Api(alice), []

    def meanwhile():
        posts.append(publish(author_id=bob.id, text="Hello"))
        stores.run_jobs()

    with paused_at("feed loaded", meanwhile):
        api.get("timelines/home")

    assert api.walk("timelines/home") == posts


def test_a_paused_reader_cannot_store_a_stale_pull_list(alice, bob):
    follow(alice, bob)
    api, posts = Api(alice), []
    api.get("timelines/home")
    stores.cache.delete(stores.key("pull_list:{site}"))

    with paused_at(
        "pull_list loaded", lambda: posts.append(publish(author_id=bob.id, text="Hello"))
    ):
        assert api.walk("timelines/home") == []

    assert api.walk("timelines/home") == posts


def test_changes_that_reach_a_set_out_of_order_leave_it_true(alice, bob):
    api = Api()
    api.lists(bob)

    with stalled_after_commit() as late:
        follow(alice, bob)
    unfollow(alice, bob)
    assert api.lists(bob) == ([], [])
    late[0]()

    assert stores.members(f"followers:{{{bob.id}}}") == set()
    assert api.lists(bob) == ([], [])


def test_a_repeat_is_not_answered_before_its_stalled_twin_is_seen(alice, bob):
    api = Api(alice)
    assert (api.status(bob), api.lists(bob)) == ("none", ([], []))
    trust.check()

    with stalled_after_commit():
        follow(alice, bob)
    assert not follow(alice, bob)

    assert not Outbox.objects.exclude(queue="graph").exists()
    assert (api.status(bob), api.counts(bob), api.lists(bob)) == (
        "following",
        (1, 0),
        ([alice.id], []),
    )


def test_a_value_that_cannot_be_read_is_replaced(alice):
    key = stores.key(f"account:{{{alice.id}}}")
    stores.cache.set(key, '{"from": "another release"}')

    assert Api().counts(alice) == (0, 0)
    assert '"username":"alice"' in stores.cache.get(key)


def test_a_key_of_the_wrong_type_is_replaced(alice, bob):
    follow(alice, bob)
    stores.cache.set(stores.key(f"followers:{{{bob.id}}}"), "junk")
    stores.cache.sadd(stores.key(f"account:{{{bob.id}}}"), "junk")

    assert Api().lists(bob) == ([alice.id], [])
    assert stores.members(f"followers:{{{bob.id}}}") == {alice.id}
    assert stores.cache.type(stores.key(f"account:{{{bob.id}}}")) == "string"


def test_every_key_expires(alice, bob):
    follow(alice, bob)
    publish(author_id=bob.id, text="Hello")
    api = Api(alice)
    api.walk("timelines/home"), api.lists(bob), api.get("accounts/lookup", acct="bob")

    keys = stores.keys()
    assert [key for key in keys if stores.cache.ttl(key) < 0] == []
    kinds = {key.split(":")[1] for key in keys}
    assert {"feed", "followers", "following", "follow_status", "pull_list", "token"} <= kinds


def test_a_value_in_an_older_shape_is_not_read_as_the_new_one():
    def cached(field):
        shape = make_dataclass("Limits", [(field, int, 0)])
        return CachedValues("limits", id_type=int, shape=shape, load=lambda ids: {1: shape(7)})

    assert cached("most").get(1).most == 7
    assert cached("highest").get(1).highest == 7
