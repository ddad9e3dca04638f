from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
import requests
from django.test import Client
from django.utils import timezone

from tests.support import stores
from tests.support.people import Api, make_user, signed_in
from tests.support.servers import web_server


def statuses(client, times, path="/api/v1/instance/rules", **options):
    return [client.get(path, **options).status_code for _ in range(times)]


def test_of_two_hundred_parallel_calls_exactly_a_hundred_pass(alice):
    headers = {"Authorization": f"Bearer {Api(alice).token}"}

    with web_server(SOCIALGRAPH_ACCOUNT_RATE="100") as site, ThreadPoolExecutor(200) as pool:
        answers = list(
            pool.map(lambda _: requests.get(f"{site}/api/v1/blocks", headers=headers), range(200))
        )

    assert Counter(each.status_code for each in answers) == {200: 100, 429: 100}
    left = sorted(int(each.headers["X-RateLimit-Remaining"]) for each in answers if each.ok)
    assert left == list(range(100))


def test_a_refusal_says_when_to_come_back_and_leaves_the_owner_their_pages(alice, bob, settings):
    settings.SOCIALGRAPH_ACCOUNT_RATE = 2
    Api(alice).get("blocks"), Api(alice).get("blocks")

    refusal = Api(alice).request("get", "blocks")

    wait = datetime.fromisoformat(refusal["X-RateLimit-Reset"]) - timezone.now()
    assert (
        refusal.status_code,
        refusal["X-RateLimit-Limit"],
        refusal["X-RateLimit-Remaining"],
    ) == (429, "2", "0")
    assert 200 < wait.total_seconds() <= int(refusal["Retry-After"]) <= 300
    presses = [signed_in(alice).post(f"/people/{bob.id}/follow") for _ in range(3)]
    assert [each.status_code for each in presses] == [302, 302, 429]
    assert Api(bob).get("blocks") == []


def test_a_new_account_has_a_lower_limit():
    new = make_user(new_until=timezone.now() + timedelta(days=1))

    assert Api(new).request("get", "blocks")["X-RateLimit-Limit"] == "300"


def test_a_bad_token_counts_against_its_address(settings):
    settings.SOCIALGRAPH_ADDRESS_RATE = 2

    assert statuses(Client(headers={"Authorization": "Bearer x"}), 3) == [401, 401, 429]
    assert statuses(Client(REMOTE_ADDR="192.0.2.1"), 1) == [200]


@pytest.mark.parametrize(
    ("proxies", "first", "second", "status"),
    [
        (0, "192.0.2.1", "192.0.2.2", 429),
        (1, "192.0.2.1", "192.0.2.2", 200),
        (1, "192.0.2.8, 192.0.2.1", "192.0.2.9, 192.0.2.1", 429),
        (2, "192.0.2.1, 10.0.0.1", "192.0.2.2, 10.0.0.1", 200),
        (1, "2001:db8::1", "2001:db8::2", 429),
        (1, "junk", "", 429),
    ],
)
def test_only_our_own_proxies_are_believed(client, settings, proxies, first, second, status):
    settings.SOCIALGRAPH_ADDRESS_RATE, settings.SOCIALGRAPH_PROXIES = 1, proxies

    found = [statuses(client, 1, headers={"X-Forwarded-For": each}) for each in (first, second)]

    assert found == [[200], [status]]


@pytest.mark.faults
def test_without_the_cache_calls_and_sign_in_stay_limited(settings):
    settings.SOCIALGRAPH_ADDRESS_RATE = 6
    client = Client(REMOTE_ADDR="192.0.2.77")  # This process's own counts outlast a test.
    make_user("ann", password="the right one 1")

    with stores.cache_refusing():
        assert statuses(client, 7) == [200] * 6 + [429]
        for password in [*["wrong"] * 5, "the right one 1"]:
            page = client.post("/accounts/login/", {"login": "ann", "password": password})

    assert "Too many failed login attempts" in page.text


def test_pages_are_limited_for_a_visitor_and_for_a_member(client, alice, settings):
    settings.SOCIALGRAPH_ADDRESS_RATE, settings.SOCIALGRAPH_ACCOUNT_RATE = 1, 2

    assert statuses(client, 2, "/search?q=a") == [200, 429]
    assert statuses(signed_in(alice), 3, "/search?q=a") == [200, 200, 429]
    assert statuses(client, 21, f"/media/full/{'0' * 32}.png") == [404] * 20 + [429]
    assert statuses(client, 3, "/healthz") == [200] * 3
