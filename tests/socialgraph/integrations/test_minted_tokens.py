import time

import pytest

from socialgraph.integrations.service.services import give_new_secret
from tests.support.keys import Product, service
from tests.support.streams import socket_to, until_closed


@pytest.fixture
def shop():
    product = Product("mia", "noor")
    product.follow(("mia", "noor"))
    return product


def test_by_default_it_reads_feeds_and_does_nothing_else(shop):
    shop("noor").publish("Hello", visibility="private")
    token = shop.mint("mia")
    page = service(token)

    assert [each["account"]["external_id"] for each in page.get("timelines/home")] == ["noor"]
    assert len(page.get("accounts/ext:noor/statuses")) == 1
    refused = [
        page.refusal("post", "statuses", {"status": "Hi"}),
        page.refusal("get", "notifications"),
        page.refusal("get", "service/accounts/noor"),
        page.refusal("post", "service/accounts/noor/tokens"),
        service(token, "noor").refusal("get", "timelines/home"),
    ]
    assert {status for status, _error in refused} == {403}


def test_with_a_scope_to_write_it_has_none_of_its_keys_powers(shop, settings):
    settings.SOCIALGRAPH_DAILY_FOLLOWS = 1
    shop.topic("p")
    page = service(shop.mint("noor", scopes=["write:statuses", "write:follows"]))

    assert page.refusal("post", "statuses", {"data": {"a": 1}})[0] == 422
    assert page.refusal("post", "statuses", {"status": "Hi", "to": ["ext:p"]})[0] == 403
    assert page.post("accounts/ext:mia/follow")["status"] == "mutual"
    assert page.refusal("post", "accounts/ext:p/follow")[0] == 429


@pytest.mark.parametrize(
    "terms",
    [
        *(
            {"scopes": [each]}
            for each in ("read", "write", "service", "write:accounts", "admin:read")
        ),
        {"scopes": []},
        {"expires_in": 3_601},
    ],
)
def test_a_wide_or_lasting_one_is_refused(shop, terms):
    status, error = shop().refusal("post", "service/accounts/mia/tokens", terms)

    assert (status, error.startswith(next(iter(terms)))) == (422, True)


ENDINGS = {
    "suspension": lambda shop: shop.put("mia", suspended=True),
    "a new account of that id": lambda shop: (
        shop().request("delete", "service/accounts/mia"),
        shop.put("mia"),
    ),
    "a new secret": lambda shop: give_new_secret(shop.key),
    "revoking": lambda shop: (setattr(shop.key, "is_active", False), shop.key.save()),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_and_its_streams_end_at_once_with_its_key_or_account(shop, listen, ending):
    listener = listen(None, token=(token := shop.mint("mia")))
    shop("noor").publish("Hello")
    assert [what["account"]["external_id"] for _, _, what in listener.heard()] == ["noor"]

    ENDINGS[ending](shop)

    assert until_closed(listener.socket) == []
    assert service(token).refusal("get", "timelines/home")[0] == 401


def test_it_and_its_streams_run_out(shop, site):
    service(shop.mint("mia")).get("timelines/home")
    token = shop.mint("mia", expires_in=5)

    with socket_to(site, "/api/v1/streaming?stream=user", subprotocols=[token]) as socket:
        assert until_closed(socket) == []

    time.sleep(0.01)  # A timer may fire a moment early.
    assert service(token).refusal("get", "timelines/home")[0] == 401


def test_an_altered_one_is_refused(shop):
    mine, theirs = (shop.mint(each).rpartition(".") for each in ("mia", "noor"))

    for token in (f"{theirs[0]}.{mine[2]}", mine[0], "sgt_", "sgt_é.é"):
        assert service(token).refusal("get", "timelines/home")[0] == 401
