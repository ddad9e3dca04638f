import pytest

from tests.support import stores
from tests.support.keys import Product
from tests.support.people import Api, follow
from tests.support.receivers import Receiver


@pytest.fixture
def shop():
    return Product("mia", "noor")


def heard(receiver):
    stores.run_jobs()
    return [(event["type"], event["data"]) for event in receiver.events().values()]


def test_a_notification_is_told_only_if_its_recipient_would_be_shown_it(shop):
    shop.put("pest")
    shop("mia").post("accounts/ext:pest/mute")
    id = shop("mia").publish("A photo", ref="photo:7")
    with Receiver(["notification.created"]).up() as receiver:
        for each in ("noor", "pest"):
            shop(each).post(f"statuses/{id}/favourite")
        shop("mia").post("accounts/ext:noor/follow")
        shop("noor").publish(f"@{shop.user('mia').username} Hush", visibility="direct")

        told = [data for _type, data in heard(receiver)]

    assert [
        (each["actor"]["external_id"], each["kind"], each["account"]["external_id"], each["post"])
        for each in told
    ] == [
        ("noor", "favourite", "mia", {"id": str(id), "ref": "photo:7"}),
        ("mia", "follow", "noor", None),
    ]


def test_edits_unblocks_and_each_end_of_a_request_are_told_once(shop):
    mia, noor = shop("mia"), shop("noor")
    shop.put("mia", locked=True)
    shop.topic("p")
    with Receiver(
        ["post.updated", "post.deleted", "block.deleted", "request.deleted"]
    ).up() as receiver:
        noor.publish("Hi", ref="1", to=["ext:p"])
        for _ in range(2):
            noor.request("put", "service/posts/1", {"data": {"a": 1}})
        noor.request("delete", "service/posts/1")
        endings = [
            (mia, "follow_requests/ext:noor/reject"),
            (noor, "accounts/ext:mia/unfollow"),
            (mia, "follow_requests/ext:noor/authorize"),
        ]
        for api, path in endings:
            noor.post("accounts/ext:mia/follow")
            api.post(path)
        for verb in ("block", "unblock", "unblock"):
            mia.post(f"accounts/ext:noor/{verb}")

        events = heard(receiver)

    assert [(type, data.get("approved")) for type, data in events] == [
        *(("post.updated", None), ("post.deleted", None)),
        *(("request.deleted", False), ("request.deleted", False), ("request.deleted", True)),
        ("block.deleted", None),
    ]
    assert [topic["external_id"] for topic in events[0][1]["to"]] == ["p"]


def test_a_keys_webhook_hears_only_of_its_accounts_and_only_its_ids(shop, alice, bob):
    rival = Product("spy")
    with Receiver(["follow.created", "post.created", "notification.created"]).up() as receiver:
        receiver.webhook.key = shop.key
        receiver.webhook.save()
        follow(alice, bob)
        Api(alice).publish()
        rival("spy").publish()
        follow(shop.user("mia"), rival.user("spy"))

        [(type, data)] = heard(receiver)

    assert (type, data["follower"]["external_id"]) == ("follow.created", "mia")
    assert data["followee"] == {
        "id": str(rival.user("spy").id),
        "external_id": None,
        "service_key_id": None,
    }


@pytest.mark.parametrize("lost", ["the key", "the account"])
def test_a_keys_webhook_hears_no_more_of_what_it_has_lost(shop, alice, bob, lost):
    mia = shop.user("mia")
    with Receiver(["follow.created"]).up() as receiver:
        receiver.webhook.key = shop.key
        receiver.webhook.save()
        follow(alice, mia)
        shop.key.is_active = lost != "the key"
        shop.key.save()
        mia.email = "mia@example.org" if lost == "the account" else ""
        mia.save()
        follow(bob, mia)

        assert [data["follower"]["id"] for _type, data in heard(receiver)] == [str(alice.id)]


def test_a_topics_key_hears_that_a_post_was_taken_out(alice):
    shop = Product(is_public=True)
    topic_id = shop.topic("p")["id"]
    follow(alice, shop.user("p"))
    id = Api(alice).publish(to=[topic_id])
    with Receiver(["post.updated"]).up() as receiver:
        receiver.webhook.key = shop.key
        receiver.webhook.save()
        shop("p").request("delete", f"groups/ext:p/statuses/{id}")

        assert [(data["id"], data["to"]) for _type, data in heard(receiver)] == [(str(id), [])]
