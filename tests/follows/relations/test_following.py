from functools import partial
from random import Random

import pytest
from django.db import IntegrityError, transaction

from accounts.models import User
from core.cache import sets
from core.db import sql
from core.db.paging import Window
from core.errors import Refused
from core.models import Outbox
from follows.index.sets import Followers
from follows.models import Follow
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import Api, follow, make_user, make_users, unfollow
from tests.support.races import in_parallel


def test_both_sides_see_each_of_the_four_statuses_at_once(alice, bob):
    as_alice, as_bob = Api(alice), Api(bob)

    def statuses():
        return as_alice.status(bob), as_bob.status(alice)

    assert statuses() == ("none", "none")
    assert as_alice.post(f"accounts/{bob.id}/follow")["status"] == "following"
    assert statuses() == ("following", "follower")
    as_bob.post(f"accounts/{alice.id}/follow")
    assert statuses() == ("mutual", "mutual")
    as_alice.post(f"accounts/{bob.id}/unfollow")
    assert statuses() == ("follower", "following")
    assert stores.cache.ttl(stores.key(f"follow_status:{{{alice.id}}}:{bob.id}")) > 0


def test_repeating_a_write_changes_nothing(alice, bob):
    api = Api()

    assert [follow(alice, bob), follow(alice, bob)] == [True, False]
    assert (api.counts(bob), api.lists(bob)) == ((1, 0), ([alice.id], []))
    assert [unfollow(alice, bob), unfollow(alice, bob)] == [True, False]
    assert (api.counts(bob), api.lists(bob)) == ((0, 0), ([], []))


def test_following_oneself_or_nobody_is_refused(alice):
    api = Api(alice)

    itself = api.request("post", f"accounts/{alice.id}/follow")
    nobody = api.request("post", "accounts/999999/follow")

    assert (itself.status_code, itself.json()) == (
        404,
        {"error": "An account cannot follow itself."},
    )
    assert (nobody.status_code, nobody.json()) == (404, {"error": "There is no such account."})
    assert not Follow.objects.exists()


@pytest.mark.parametrize(
    ("followee", "constraint"), [("bob", "follow_once"), ("alice", "follow_not_self")]
)
def test_the_table_itself_refuses_duplicates_and_self_follows(alice, bob, followee, constraint):
    follow(alice, bob)

    with pytest.raises(IntegrityError, match=constraint):
        Follow.objects.bulk_create(
            [Follow(follower=alice, followee=User.objects.get(username=followee))]
        )


def test_the_orm_goes_through_the_services(alice, bob, carol):
    api = Api(alice)
    assert (api.status(bob), api.counts(alice), api.lists(alice)) == ("none", (0, 0), ([], []))

    row = Follow.objects.create(follower=alice, followee=bob)
    Follow(follower=alice, followee=carol).save()
    row.save()
    assert (api.status(bob), api.counts(alice)) == ("following", (0, 2))

    row.followee = carol
    with pytest.raises(Refused, match="cannot be moved"):
        row.save()

    assert Follow.objects.get(followee=bob).delete() == (1, {"follows.Follow": 1})
    assert api.lists(alice) == ([], [carol.id])
    assert Follow.objects.all().delete() == (1, {"follows.Follow": 1})
    assert (api.status(carol), api.counts(alice), api.lists(alice)) == ("none", (0, 0), ([], []))


def test_accounts_made_in_bulk_can_follow():
    one, two = User.objects.bulk_create([User(username="one"), User(username="two")])

    follow(one, two)

    assert (Api().counts(two), Api().lists(two)) == ((1, 0), ([one.id], []))


def test_a_rolled_back_follow_leaves_no_trace(alice, bob):
    api = Api(alice)

    def seen():
        return api.status(bob), api.counts(bob), api.lists(bob), api.lists(alice)

    def stored():
        tables = [
            sql.rows(f"SELECT * FROM {table} ORDER BY id")
            for table in ("follow", "user_stat", "outbox")
        ]
        return tables, sorted(stores.cache.keys()), stores.broker.keys()

    before = seen(), stored()
    with transaction.atomic():
        follow(alice, bob)
        assert seen() == ("following", (1, 0), ([alice.id], []), ([], [bob.id]))
        transaction.set_rollback(True)

    assert (seen(), stored()) == before


def test_a_read_inside_a_transaction_caches_nothing(alice, bob):
    api = Api(alice)
    with transaction.atomic():
        follow(alice, bob)
        assert (api.status(bob), api.lists(bob)) == ("following", ([alice.id], []))
        transaction.set_rollback(True)

    assert [key for key in stores.cache.keys() if ":rate:" not in key] == []  # noqa: SIM118


def test_fifty_threads_end_with_counts_equal_to_rows():
    users = make_users(50)
    api = Api()

    def churn(number):
        random, me = Random(number), users[number]
        for _ in range(20):
            # Half of the writes fight over the same few pairs, from both sides.
            other = random.choice(
                [user for user in random.choice([users, users[:4]]) if user != me]
            )
            random.choice([follow, follow, unfollow])(*random.sample([me, other], 2))
            sets.by_score(Followers(other.id), Window(5))  # So that fills race with the writes.

    in_parallel([partial(churn, number) for number in range(50)])

    assert Follow.objects.count() > 100
    rows = Follow.objects.order_by("-id")
    for user in users:
        followers = [row.follower_id for row in rows.filter(followee=user)]
        following = [row.followee_id for row in rows.filter(follower=user)]
        assert api.counts(user) == (len(followers), len(following))
        assert api.lists(user) == (followers, following)
    assert not Outbox.objects.exclude(queue="graph").exists()


def test_relationships_cost_the_same_for_any_number():
    def scenario(accounts):
        alice = make_user("alice")
        ids = [user.id for user in make_users(accounts)]
        api = Api(alice)

        with measured() as cold:
            api.get("accounts/relationships", id=ids)
        with measured() as warm:
            assert [int(each["id"]) for each in api.get("accounts/relationships", id=ids)] == ids

        return cold, warm

    cold, warm = zip(*at_sizes(scenario, 1, 100), strict=True)
    assert_same(*cold, queries=5, round_trips=10)
    assert_same(*warm, queries=0, round_trips=4)


def test_relationships_keep_their_order_and_drop_unknown_ids(alice, bob, carol):
    found = Api(alice).get("accounts/relationships", id=[carol.id, 999_999, alice.id, bob.id])

    assert [int(each["id"]) for each in found] == [carol.id, alice.id, bob.id]


def test_the_cost_of_a_follow(alice, bob):
    with measured() as cost:
        follow(alice, bob)

    cost.assert_within(queries=12, round_trips=1)
