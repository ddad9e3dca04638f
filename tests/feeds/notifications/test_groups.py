import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils.html import strip_tags

from feeds.models import Notification
from feeds.notifications import groups, services
from feeds.notifications.rows import LARGEST_GROUP
from feeds.posts.services.likes import like
from follows.relations.services import approve, reject
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import (
    Api,
    block,
    change,
    follow,
    links,
    make_user,
    make_users,
    signed_in,
    suspend,
    unfollow,
    view_without_script,
)

GROUPS = "/api/v2/notifications"


def liked_by(users, post):
    for user in users:
        like(account_id=user.id, post_id=post)


def sentences(user, path="/notifications"):
    told = re.findall(
        r'(?s)<p class="[^"]*told">(.*?)(?:<span|</p>)',
        view_without_script(signed_in(user), path).text,
    )
    return [" ".join(strip_tags(each).split()) for each in told]


def test_likes_of_one_post_and_follows_are_one_each_on_the_page_and_for_apps(alice):
    fans, api = [make_user(name) for name in ("ann", "bo", "cy", "sofia", "yuki")], Api(alice)
    post = api.publish()
    liked_by(fans[:3], post)
    mention = Api(fans[0]).publish("@alice")
    liked_by(fans[3:], post)
    follow(fans[0], alice), follow(fans[1], alice)

    answer = api.get(GROUPS)

    follows, likes, mentions = answer["notification_groups"]
    assert [each["notifications_count"] for each in (follows, likes, mentions)] == [2, 5, 1]
    assert likes["sample_account_ids"] == [str(fan.id) for fan in reversed(fans)]
    assert {each["id"] for each in answer["statuses"]} == {str(post), str(mention)}
    assert len(answer["accounts"]) == 5
    assert mentions["group_key"] == f"ungrouped-{mentions['most_recent_notification_id']}"
    assert {each["group_key"] for each in api.get("notifications")} == {
        each["group_key"] for each in (follows, likes, mentions)
    }
    assert api.get(f"{GROUPS}/unread_count") == {"count": 3}
    assert len(api.get(GROUPS, grouped_types="follow")["notification_groups"]) == 7
    assert sentences(alice, "/notifications/mentions") == ["ann mentioned you"]
    assert api.get("notifications/unread_count") == {"count": 8}
    assert sentences(alice) == [
        "bo and ann followed you",
        "yuki, sofia and 3 others liked your post",
        "ann mentioned you",
    ]
    assert api.get("notifications/unread_count") == {"count": 0}


def test_a_group_is_read_listed_and_dismissed_by_its_key_without_the_hidden(alice, bob):
    api, (blocked, suspended, *fans) = Api(alice), make_users(5)
    post = api.publish()
    liked_by([bob], post)
    Notification.objects.update(created_at=F("created_at") - timedelta(days=1))
    liked_by([blocked, suspended, *fans], post)
    block(alice, blocked), suspend(suspended)
    today, yesterday = api.get(GROUPS)["notification_groups"]
    address = f"{GROUPS}/{today['group_key']}"

    assert api.get(address)["notification_groups"] == [today]
    assert today["notifications_count"] == 3
    assert api.walk(f"{address}/accounts", limit=2) == [fan.id for fan in reversed(fans)]
    assert Api(bob).request("get", address).status_code == 404
    api.post(f"{address}/dismiss"), api.post(f"{address}/dismiss")
    assert api.get(GROUPS)["notification_groups"] == [yesterday]


@pytest.mark.parametrize("way", ["is_silenced", "is_undone", "is_dismissed"])
def test_a_group_is_found_below_more_hidden_notifications_than_it_counts(alice, bob, carol, way):
    api = Api(alice)
    follow(bob, alice), follow(carol, alice)
    Notification.objects.bulk_create(
        Notification(recipient=alice, kind="follow", actor_id=-n, **{way: True})
        for n in range(1, LARGEST_GROUP + 1)
    )

    [group] = api.get(GROUPS)["notification_groups"]

    assert api.get(f"{GROUPS}/{group['group_key']}")["notification_groups"] == [group]
    assert api.walk(f"{GROUPS}/{group['group_key']}/accounts") == [carol.id, bob.id]


def test_a_large_group_is_dismissed_in_batches_and_a_later_like_stays(alice, bob, monkeypatch):
    monkeypatch.setattr(services, "BATCH", 2)
    api = Api(alice)
    liked_by(make_users(7), post := api.publish())
    [group] = api.get(GROUPS)["notification_groups"]

    api.post(f"{GROUPS}/{group['group_key']}/dismiss")
    assert len(api.get("notifications")) == 3
    liked_by([bob], post)
    stores.run_jobs()

    assert [each["account"]["username"] for each in api.get("notifications")] == ["bob"]


def test_the_mentions_tab_marks_them_read_if_nothing_else_is_unread(alice, bob):
    Api(bob).publish("@alice")

    assert sentences(alice, "/notifications/mentions") == ["bob mentioned you"]
    assert Api(alice).get("notifications/unread_count") == {"count": 0}


@pytest.mark.parametrize("key", ["x", "mention-1-20260101", "favourite-1-20261399", "ungrouped-1"])
def test_a_key_of_no_group_is_not_found(alice, key):
    assert Api(alice).refusal("get", f"{GROUPS}/{key}") == (404, "You have no such notification.")


@pytest.mark.parametrize("rel", ["next", "prev"])
def test_pages_of_groups_hold_each_notification_once_in_either_direction(alice, monkeypatch, rel):
    monkeypatch.setattr(groups, "MOST_ON_A_PAGE", 6)
    api, fans = Api(alice), make_users(8)
    posts = [api.publish() for _ in range(4)]
    liked_by(fans, posts[0])
    for fan in fans[:3]:
        for post in posts[1:]:
            liked_by([fan], post)

    pages = api.pages(GROUPS, rel, limit=2, **({"min_id": 0} if rel == "prev" else {}))

    found = [group for page in pages for group in page["notification_groups"]]
    acts = [(group["status_id"], id) for group in found for id in group["sample_account_ids"]]
    assert (len(acts), len(set(acts))) == (17, 17)
    assert {group["notifications_count"] for group in found} == {8, 3}
    assert "next" in links(api.request("get", GROUPS, limit=2))


def test_a_request_shows_its_outcome_and_only_an_approval_is_told(locked, alice, bob, carol):
    for asker in (alice, bob, carol):
        follow(asker, locked)
    approve(followee_id=locked.id, follower_id=alice.id)
    reject(followee_id=locked.id, follower_id=bob.id)
    unfollow(carol, locked)

    page = signed_in(locked).get("/notifications").text

    assert [word in page for word in (">Approved<", ">Rejected<", "carol")] == [True, True, False]
    assert [each["type"] for each in Api(locked).get("notifications")] == ["follow"]
    assert sentences(alice) == ["locked approved your request to follow"]
    assert sentences(bob) == Api(alice).get("notifications") == []
    [told] = Api(alice).get("notifications", types="follow_approved")
    assert told["account"]["id"] == str(locked.id)


def test_unlocking_tells_those_who_were_waiting(locked, alice):
    follow(alice, locked)

    change(locked, locked=False)

    assert sentences(alice) == ["locked approved your request to follow"]


def test_clearing_on_a_stale_page_spares_what_came_later(alice, bob, carol):
    client = signed_in(alice)
    follow(bob, alice)
    top = client.get("/notifications").context["top"]
    Api(carol).publish("@alice")

    assert "Clear all your notifications" in client.post(f"/notifications/{top}/clear").text
    assert len(Api(alice).get("notifications")) == 2
    client.post(f"/notifications/{top}/clear", {"confirmed": ""})

    assert sentences(alice) == ["carol mentioned you"]


def test_the_policy_is_the_setting_and_refuses_what_is_not_done(alice, bob):
    api, address = Api(alice), f"{GROUPS}/policy"
    follow(bob, alice)
    assert api.get("/api/v2/instance")["api_versions"] == {"mastodon": 7}
    assert api.get("notifications/requests") == []

    changed = api.request("put", address, api.get(address) | {"for_not_following": "drop"})

    assert changed.json()["for_not_following"] == "drop"
    assert api.get(GROUPS)["notification_groups"] == []
    assert api.refusal("patch", address, {"for_new_accounts": "filter"}) == (
        422,
        "for_new_accounts: This site takes only accept here.",
    )


def test_a_page_of_groups_costs_the_same_for_few_or_many():
    def scenario(size):
        api, fan = Api(make_user()), make_user()
        for _ in range(size):
            liked_by([fan], api.publish())
        api.get(GROUPS)
        with measured() as cost:
            assert len(api.get(GROUPS)["notification_groups"]) == size
        return cost

    assert_same(*at_sizes(scenario, 2, 12), queries=4, round_trips=10)
