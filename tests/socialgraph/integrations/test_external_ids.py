import json

import pytest
from django.core.management import CommandError
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from accounts.models import ServiceKey
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.images import upload
from tests.support.keys import Product, service
from tests.support.people import Api, follow, signed_in


@pytest.fixture
def shop():
    return Product("mia", "auth0|noor")


def accounts_in(answer):
    """Every account, mention and relationship, at any depth."""
    if isinstance(answer, dict) and answer.keys() & {"acct", "followed_by"}:
        yield answer
    for each in answer.values() if isinstance(answer, dict) else answer:
        if isinstance(each, dict | list):
            yield from accounts_in(each)


def test_an_external_id_stands_in_paths_queries_and_bodies(shop):
    mia, noor = shop("mia"), "ext:auth0|noor"

    assert mia.post(f"accounts/{noor}/follow")["external_id"] == "auth0|noor"
    shop("auth0|noor").publish("Hello", ref="1")
    list_id = mia.post("lists", title="Near")["id"]
    mia.post(f"lists/{list_id}/accounts", account_ids=[noor])

    asked = mia.get("accounts/relationships", **{"id[]": ["ext:nobody", noor]})
    assert [(each["external_id"], each["status"]) for each in asked] == [
        ("auth0|noor", "following")
    ]
    assert [each["ref"] for each in mia.get(f"timelines/list/{list_id}")] == ["1"]
    assert [each["ref"] for each in shop().get(f"accounts/{noor}/statuses")] == ["1"]
    assert [each["external_id"] for each in shop().get(f"accounts/{noor}/followers")] == ["mia"]
    assert len(shop("auth0|noor").get("notifications", account_id="ext:mia")) == 1
    assert mia.refusal("get", "accounts/ext:nobody") == (404, "There is no such account.")


def test_every_parameter_that_names_an_account_takes_one():
    schema = SchemaGenerator().get_schema(public=True)
    parameters = [
        (f"{path} {each['name']}", each["schema"])
        for path, methods in schema["paths"].items()
        for operation in methods.values()
        for each in operation.get("parameters", [])
        if each["name"] == "account_id" or (each["name"] == "id" and "/accounts" in path)
    ]
    fields = [
        (f"{name} {field}", each)
        for name, component in schema["components"]["schemas"].items()
        for field, each in component.get("properties", {}).items()
        if name.endswith("Request") and field in ("account_id", "account_ids")
    ]

    assert len(parameters) > 30
    assert [name for name, each in parameters + fields if "ext:" not in json.dumps(each)] == []


def test_every_account_in_an_answer_to_a_key_says_its_external_id(shop, alice):
    other = Product("theirs").user("theirs")
    shop.key.is_public = True
    shop.key.save()
    shop.topic("shop:1", "mia")
    names = f"@{shop.user('auth0|noor').username} @alice @{other.username}"
    id = shop("mia").publish(names, to=["ext:shop:1"])

    told = {each["id"]: each["external_id"] for each in accounts_in(shop().get(f"statuses/{id}"))}

    own = {str(shop.user(each).id): each for each in ("mia", "auth0|noor", "shop:1")}
    assert told == own | {str(alice.id): None, str(other.id): None}
    assert "external_id" not in json.dumps(Api(alice).get(f"statuses/{id}"))


def test_a_key_neither_acts_for_nor_resolves_another_keys_accounts(shop):
    rival = Product("spy")
    shop.topic("shop:1")
    shop("mia").publish("Mine", ref="1")
    spy, minted = rival("spy"), service(rival.mint("spy", scopes=["read:follows"]))
    past = {"account": "mia", "ref": "2", "status": "Hi", "created_at": "2020-01-01T00:00Z"}

    assert rival("mia").refusal("get", "timelines/home")[0] == 403
    assert rival("mia").refusal("delete", "service/posts/1")[0] == 403
    assert spy.refusal("get", "accounts/ext:mia")[0] == 404
    assert spy.refusal("post", "accounts/ext:mia/follow")[0] == 404
    assert (
        spy.get("accounts", id="ext:mia")
        == minted.get("accounts/relationships", id="ext:mia")
        == []
    )
    assert rival().refusal("get", "service/accounts/mia")[0] == 404
    assert rival().refusal("post", "service/accounts/mia/tokens")[0] == 404
    assert spy.refusal("post", "statuses", {"status": "Hi", "to": ["ext:shop:1"]})[0] == 422
    assert (
        spy.refusal("post", "statuses", {"status": "Hi", "to": [shop.user("shop:1").id]})[0] == 403
    )
    sent = rival.load(past, past | {"account": "spy", "to": ["shop:1"]})
    assert [each["error"].partition(":")[0] for each in sent] == ["account", "to"]
    assert spy.get(f"accounts/{shop.user('mia').id}")["external_id"] is None

    assert rival.put("mia")["id"] != shop.put("mia")["id"]
    assert spy.get("accounts/ext:mia")["id"] == str(rival.user("mia").id)


def test_an_external_id_needs_a_key(shop, alice):
    refusal = (422, "An id that begins with ext: needs a service key.")

    assert Api(alice).refusal("get", "accounts/ext:mia") == refusal
    assert Api().refusal("get", "accounts", id="ext:mia") == refusal
    assert "200 of A-Z" in shop().refusal("get", "accounts", id="ext:a b")[1]


def test_an_id_follows_its_account_through_suspension_deletion_and_reuse(shop):
    first = shop().get("accounts/ext:mia")["id"]
    shop.put("mia", suspended=True)
    assert shop().get("accounts/ext:mia")["suspended"]

    shop().request("delete", "service/accounts/mia")
    assert shop().refusal("get", "accounts/ext:mia")[0] == 404

    assert shop.put("mia")["id"] == shop().get("accounts/ext:mia")["id"] != first
    stores.assert_reconciled()


def test_resolving_costs_the_same_for_any_number_of_ids():
    def scenario(size):
        product = Product("me", *map(str, range(size)))
        with measured() as cost:
            found = product("me").get(
                "accounts/relationships", id=[f"ext:{n}" for n in range(size)]
            )
        assert len(found) == size
        return cost

    assert_same(*at_sizes(scenario, 2, 20), queries=8, round_trips=16)


def test_a_new_keys_accounts_and_posts_are_for_members_only(shop, alice):
    name, mia = shop.put("mia", display_name="Hidden")["username"], shop.user("mia")
    follow(mia, alice)
    image = upload(shop("mia")).json()["id"]
    post = shop("mia").post("statuses", status="Classified #plans", media_ids=[image])
    liked = Api(alice).publish("Plain")
    shop("mia").post(f"statuses/{liked}/favourite")
    Api(alice).post(f"statuses/{post['id']}/reblog")
    routes = [
        *(f"accounts/{mia.id}{end}" for end in ("", "/statuses", "/following")),
        *(f"accounts/{alice.id}/{end}" for end in ("statuses", "followers")),
        *(f"accounts/lookup?acct={name}", f"accounts?id={mia.id}", "directory"),
        *("timelines/public", "timelines/tag/plans", f"statuses/{post['id']}"),
        *(f"statuses/{liked}/favourited_by", "/api/v2/search?q=hidden"),
        *("/api/v2/search?q=classified", "/api/v2/search?q=pla&type=hashtags"),
    ]
    pages = [f"/@{name}", f"/@{name}/{post['id']}", f"/@{name}/following", "/@alice/followers"]

    def shown_by(client, paths):
        answers = {
            path: client.get(path if path[0] == "/" else f"/api/v1/{path}") for path in paths
        }
        return {
            path
            for path, each in answers.items()
            if each.status_code == 200
            and any(
                word in each.text
                for word in (name, "plans", "alice" * ("following" in path))
                if word
            )
        }

    address = post["media_attachments"][0]["url"]
    assert shown_by(Client(), [*routes, *pages, "/"]) == set()
    assert Client().get(address.partition("?")[0]).status_code == 404
    assert Client().get(address).status_code == 200
    assert shown_by(Api(alice).client, routes) == shown_by(shop().client, routes) == set(routes)
    assert shown_by(signed_in(alice), pages) == set(pages)

    shop.key.is_public = True
    shop.key.save()
    assert shown_by(Client(), routes + pages) == set(routes + pages)
    shop.key.is_public = False
    shop.key.save()
    assert shown_by(Client(), routes + pages) == set()
    stores.assert_reconciled()


def test_the_command_makes_a_key_and_prints_its_secret():
    secret = stores.manage("issue_key", "My shop").strip()
    stores.manage("issue_key", "Open", "--public")

    assert service(secret).request("put", "service/accounts/1").json()["external_id"] == "1"
    assert dict(ServiceKey.objects.values_list("name", "is_public")) == {
        "My shop": False,
        "Open": True,
    }
    with pytest.raises(CommandError, match="NAME"):
        stores.manage("issue_key", "n" * 61)
    with pytest.raises(CommandError, match="called Open already"):
        stores.manage("issue_key", "Open")


def test_an_id_that_begins_with_the_prefix_makes_no_second_account():
    refusal = Product("41")().refusal("put", "service/accounts/ext:41")

    assert refusal == (422, "external_id: Leave out ext: here.")


@pytest.mark.parametrize(
    ("method", "path", "body", "name"),
    [
        ("put", "accounts/mia", {"avatar_url": "x"}, "avatar_url"),
        (
            "put",
            "accounts/mia",
            {"fields_attributes": [{"label": "x"}]},
            "fields_attributes[0][label]",
        ),
        ("delete", "accounts/mia", {"hard": True}, "hard"),
        ("post", "accounts/mia/tokens", {"scope": "read"}, "scope"),
        ("post", "follows", {"follows": [{"source": "mia"}]}, "follows[0][source]"),
        ("post", "history", {"posts": [{"verb": "like"}]}, "posts[0][verb]"),
        ("put", "posts/1", {"text": "x"}, "text"),
        ("delete", "posts/1?all=1", None, "all"),
    ],
)
def test_a_service_route_refuses_an_unknown_field_by_name(shop, method, path, body, name):
    refusal = shop("mia").refusal(method, f"service/{path}", body)

    assert refusal == (422, f"{name}: There is no such field.")
