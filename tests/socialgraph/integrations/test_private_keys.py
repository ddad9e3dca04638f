"""What stands between a private key's accounts and the rest of the site."""

import pytest
from django.test import Client

from tests.support.images import upload
from tests.support.keys import Product
from tests.support.people import Api, follow


@pytest.fixture
def shop():
    product = Product("author")
    product.put("fellow", username="noor")
    product.topic("secret", "author", locked=True)
    return product


def mentioned(post):
    return [each["username"] for each in post["mentions"]]


def test_a_name_in_its_posts_means_only_one_of_its_own_accounts(shop, alice):
    text, past = "Ask @alice or @noor", {"ref": "1", "created_at": "2020-01-01T00:00Z"}
    [loaded] = shop.load({"account": "author", "status": text, "to": ["secret"]} | past)
    edited = shop("author").publish(to=["ext:secret"])
    shop("author").request("put", f"statuses/{edited}", {"status": text})

    for id in (loaded["id"], edited, shop("author").publish(text, to=["ext:secret"])):
        assert mentioned(shop("author").get(f"statuses/{id}")) == ["noor"]
        assert Api(alice).request("get", f"statuses/{id}").status_code == 404
    assert Api(alice).get("notifications") == []


def test_a_public_keys_account_mentions_anyone(alice):
    post = Product("author", is_public=True)("author").post("statuses", status="Ask @alice")

    assert mentioned(post) == ["alice"]


def test_only_its_own_accounts_post_to_its_topics(shop, alice):
    topic_id, rival = shop.topic("open")["id"], Product("spy")
    follow(alice, shop.user("open"))
    rival("spy").post(f"accounts/{topic_id}/follow")

    for api in (Api(alice), rival("spy")):
        answer = api.request("post", "statuses", {"status": "Forged", "to": [topic_id]})
        assert (answer.status_code, "Only its product" in answer.json()["error"]) == (403, True)
    assert shop().get("accounts/ext:open/statuses") == []


def test_its_accounts_groups_open_and_close_with_it(shop):
    group_id = shop("author").post("groups", display_name="Birds")["id"]

    for is_public, status in ((True, 200), (False, 404)):
        shop.key.is_public = is_public
        shop.key.save()
        assert Api().request("get", f"accounts/{group_id}").status_code == status


def test_the_key_itself_is_given_images_that_open_until_it_is_revoked(shop):
    shop("author").publish(media_ids=[upload(shop("author")).json()["id"]])
    [post] = shop().get("accounts/ext:author/statuses")
    address = post["media_attachments"][0]["url"]

    assert Client().get(address).status_code == 200
    assert Client().get(address.partition("?")[0]).status_code == 404
    shop.key.is_active = False
    shop.key.save()
    assert Client().get(address).status_code == 404
