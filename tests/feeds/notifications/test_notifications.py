from datetime import timedelta

import pytest
from django.db.models import F

from feeds.models import Notification
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import (
    Api,
    block,
    follow,
    make_user,
    make_users,
    mute,
    restore,
    suspend,
    unfollow,
)


def told(api, **query):
    pages = api.pages("notifications", **query)
    return [(each["type"], each["account"]["acct"]) for page in pages for each in page]


def unread(api):
    return api.get("notifications/unread_count")["count"]


def test_each_kind_arrives_once_and_none_for_ones_own_acts(alice, bob):
    a, b = Api(alice), Api(bob)
    a.act("follow", bob, notify=True)
    post = a.publish("@alice")
    a.post(f"statuses/{post}/favourite")

    b.act("follow", alice)
    b.post(f"statuses/{post}/favourite")
    b.post(f"statuses/{post}/reblog")
    reply = b.publish("@alice yes", in_reply_to_id=post)
    b.publish("@alice")
    news = b.publish()
    stores.run_jobs()

    kinds = ["status", "mention", "mention", "reblog", "favourite", "follow"]
    assert told(a, limit=2) == [(kind, "bob") for kind in kinds]
    found = a.get("notifications")
    assert [int(found[n]["status"]["id"]) for n in (0, 2, 3, 4)] == [news, reply, post, post]
    assert a.get(f"notifications/{found[1]['id']}") == found[1]
    assert b.refusal("get", f"notifications/{found[1]['id']}")[0] == 404
    assert len(told(a, types=["mention", "unknown"])) == 2
    assert len(told(a, exclude_types="mention", account_id=bob.id)) == 4


def test_churn_gives_one_notification_which_stays_read(alice, bob):
    follow(bob, alice)
    api = Api(alice)
    [first] = api.get("notifications")
    assert unread(api) == 1
    api.post("markers", notifications={"last_read_id": first["id"]})

    for _ in range(20):
        unfollow(bob, alice)
        follow(bob, alice)

    assert ([each["id"] for each in api.get("notifications")], unread(api)) == ([first["id"]], 0)
    Notification.objects.update(created_at=F("created_at") - timedelta(days=2))
    unfollow(bob, alice)
    follow(bob, alice)
    assert (len(told(api)), unread(api)) == (1, 1)


@pytest.mark.parametrize("verb", ["favourite", "reblog"])
def test_what_is_undone_is_withdrawn_and_doing_it_again_is_no_news(alice, bob, verb):
    api, path = Api(alice), f"statuses/{Api(alice).publish()}"
    Api(bob).post(f"{path}/{verb}")
    before = api.walk("notifications")

    Api(bob).post(f"{path}/un{verb}")
    assert api.walk("notifications") == []
    Api(bob).post(f"{path}/{verb}")

    assert api.walk("notifications") == before != []


def test_a_request_shows_while_it_waits(bob, locked):
    api = Api(locked)

    follow(bob, locked)
    assert told(api) == [("follow_request", "bob")]
    api.post(f"follow_requests/{bob.id}/authorize")

    assert told(api) == [("follow", "bob")]


def test_blocks_mutes_and_suspension_apply_at_each_reading(alice, bob):
    follow(bob, alice)
    api = Api(alice)
    seen = []

    for change in (
        lambda: mute(alice, bob),
        lambda: mute(alice, bob, hides_notifications=False),
        lambda: suspend(bob),
        lambda: restore(bob),
        lambda: block(bob, alice),
        lambda: Api(bob).act("unblock", alice),
    ):
        change()
        seen.append((len(told(api)), unread(api)))

    assert seen == [(0, 0), (1, 1)] * 3


def test_dismissing_and_clearing(alice):
    fans, api = make_users(4), Api(alice)
    for fan in fans[:3]:
        follow(fan, alice)

    api.post(f"notifications/{api.walk('notifications')[0]}/dismiss")
    assert (len(told(api)), unread(api)) == (2, 2)
    api.post("notifications/clear")
    follow(fans[3], alice)

    assert (told(api), unread(api)) == ([("follow", fans[3].username)], 1)


def test_an_import_notifies_nobody(alice):
    load_edges([NamedEdge("ann", "alice")])

    assert told(Api(alice)) == []


def test_the_cost_of_a_page_does_not_grow():
    def scenario(actors):
        alice = make_user("alice")
        api = Api(alice)
        for actor in make_users(actors):
            Api(actor).post(f"statuses/{api.publish()}/favourite")
        api.get("notifications")

        with measured() as cost:
            assert len(api.get("notifications")) == actors

        return cost

    assert_same(*at_sizes(scenario, 1, 20), queries=4, round_trips=7)


def test_a_flood_from_a_muted_account_or_of_another_kind_hides_nothing(alice, bob, carol):
    Api(carol).publish("@alice")
    Notification.objects.bulk_create(
        Notification(recipient=alice, actor=bob, kind="favourite", post_id=10**6 + n)
        for n in range(1_200)
    )
    api = Api(alice)

    assert api.get("notifications/unread_count", types="mention")["count"] == 1
    mute(alice, bob)
    assert (unread(api), len(api.get("notifications"))) == (1, 1)
