import re
from collections import Counter
from functools import partial

import pytest
import requests

from accounts.models import ServiceKey, User
from socialgraph.embedded.supervisor import WORKERS
from tests.support import stores
from tests.support.keys import new_secret, put, service
from tests.support.people import Api, change, suspend
from tests.support.races import in_parallel
from tests.support.receivers import Receiver


def me(secret, external_id):
    return service(secret, external_id).request("get", "accounts/verify_credentials").status_code


def test_a_script_with_only_a_key_runs_a_thousand_users_and_misses_no_event(
    site, start_celery, alice
):
    receiver, session = Receiver(), requests.Session()
    session.headers["Authorization"] = f"Bearer {new_secret()}"
    start_celery(beat=True, queues=WORKERS[:-1])
    start_celery(queues=WORKERS[-1:])

    def call(method, path, user=None, **body):
        return session.request(
            method, f"{site}/api/v1/{path}", json=body, headers={"X-Act-As": user}
        )

    with receiver.up():
        made = [
            call("PUT", f"service/accounts/{n}", username=f"shop{n}").json() for n in range(1_000)
        ]
        call("POST", "statuses", "0", status="Before", ref="order:1")
        stores.eventually(receiver.events)
    ties = [{"follower": str(n), "followee": str(n // 10)} for n in range(1_000)]
    results = call("POST", "service/follows", follows=ties).json()
    for n in range(1, 100, 10):
        call("POST", "statuses", str(n), status="While it is down", ref=f"order:{n}")

    assert len({account["id"] for account in made}) == 1_000
    assert Counter(each["result"] for each in results) == {"done": 999, "refused": 1}
    for n in range(10, 1_000, 100):
        assert [each["ref"] for each in call("GET", "timelines/home", str(n)).json()] == [
            f"order:{n // 10}"
        ]
    assert call("GET", "timelines/home", "alice").status_code == 403
    assert call("GET", "timelines/home", str(alice.id + 10**6)).status_code == 403
    assert call("POST", f"admin/accounts/{alice.id}/action", "1", type="suspend").status_code == 403
    with receiver.up():
        stores.eventually(lambda: len(receiver.events()) == 1_010, seconds=120)
    followed = [
        event["data"] for event in receiver.events().values() if event["type"] == "follow.created"
    ]
    assert {(d["follower"]["external_id"], d["followee"]["external_id"]) for d in followed} == {
        tuple(tie.values()) for tie in ties[1:]
    }


def test_putting_an_account_is_safe_to_repeat_even_at_once():
    secret = new_secret()

    answers = in_parallel([partial(put, secret, "auth0|7", username="ann", note="Hi")] * 4)

    assert len({each.json()["id"] for each in answers}) == 1
    renamed = put(secret, "auth0|7", username="anna").json()
    assert (renamed["username"], renamed["note"], renamed["external_id"]) == (
        "anna",
        "<p>Hi</p>",
        "auth0|7",
    )
    assert (User.objects.get().email, User.objects.get().has_usable_password()) == ("", False)
    assert me(secret, "auth0|7") == 200
    stores.assert_reconciled()


@pytest.mark.parametrize(
    ("external_id", "fields", "field"),
    [
        ("1", {"kind": "robot"}, "kind"),
        ("1", {"locked": "maybe"}, "locked"),
        ("1", {"nickname": "Al"}, "nickname"),
        ("1", {"email": "a@example.com"}, "email"),
        ("1", {"username": "ALICE"}, "username"),
        ("1", {"username": "a b"}, "username"),
        ("a%20b", {"username": "b"}, "external_id"),
    ],
)
def test_a_bad_account_is_refused_by_its_field(alice, external_id, fields, field):
    answer = put(new_secret(), external_id, **fields)

    assert (answer.status_code, answer.json()["error"].partition(":")[0]) == (422, field)
    assert User.objects.count() == 1


def test_a_key_suspends_restores_and_deletes_but_does_not_overrule_a_moderator():
    secret = new_secret()
    put(secret, "1", username="ann")
    assert (
        me(secret, "1"),
        put(secret, "1", suspended=True).json()["suspended"],
        me(secret, "1"),
    ) == (200, True, 403)
    assert (put(secret, "1", suspended=False).status_code, me(secret, "1")) == (200, 200)

    suspend(User.objects.get())
    assert (put(secret, "1", suspended=False).status_code, me(secret, "1")) == (403, 403)

    assert [service(secret).request("delete", "service/accounts/1").json() for _ in range(2)] == [
        {},
        {},
    ]
    assert (
        service(secret).refusal("get", "service/accounts/1")[0],
        put(secret, "1", username="ann").status_code,
    ) == (404, 200)


@pytest.mark.parametrize(
    "promotion",
    [
        {"is_staff": True},
        {"is_superuser": True},
        {"email": "a@example.com"},
        {"password": "a-hash"},
    ],
)
def test_a_key_loses_an_account_that_becomes_staff_or_a_persons_own(promotion):
    secret = new_secret()
    put(secret, "1", username="ann")
    assert me(secret, "1") == 200

    change(User.objects.get(), **promotion)

    assert (me(secret, "1"), put(secret, "1", note="Mine").status_code) == (403, 403)


def test_a_key_reaches_no_other_keys_accounts_and_a_token_acts_for_nobody_else(alice):
    mine, theirs = new_secret(), new_secret()
    put(theirs, "1", username="ann")
    put(mine, "2", username="bo")

    [result] = service(mine).post("service/follows", follows=[{"follower": "2", "followee": "1"}])

    assert result["error"] == "followee: this key has no such account."
    assert (me(mine, "1"), me(mine, None), me(Api(alice).token, "1")) == (403, 422, 403)


def test_a_key_has_limits_of_its_own(settings):
    settings.SOCIALGRAPH_DAILY_FOLLOWS = settings.SOCIALGRAPH_ACCOUNT_RATE = 1
    secret = new_secret(rate=6)
    ids = [put(secret, n, username=f"n{n}").json()["id"] for n in range(3)]
    too_many = [{"follower": "0", "followee": "1"}] * 1_001
    assert service(secret).refusal("post", "service/follows", {"follows": too_many})[0] == 422

    found = [
        service(secret, "0").request("post", f"accounts/{id}/follow").status_code
        for id in (*ids[1:], ids[1])
    ]

    assert found == [200, 200, 429]


def test_the_admin_shows_a_secret_once_renews_it_and_revokes_it(admin):
    def secret_on(page):
        return re.search(r'class="secret">(\w+)', page.text)[1]

    first = secret_on(
        admin.post(
            "/admin/accounts/servicekey/add/", {"name": "Shop", "rate": 100, "is_active": "on"}
        )
    )
    put(first, "1", username="ann")
    chosen = {"_selected_action": ServiceKey.objects.get().pk}
    assert first not in str(ServiceKey.objects.values_list().get())

    second = secret_on(admin.post("/admin/accounts/servicekey/", {"action": "renew", **chosen}))
    assert (me(first, "1"), me(second, "1")) == (401, 200)

    admin.post("/admin/accounts/servicekey/", {"action": "revoke", **chosen})
    assert me(second, "1") == 401


def test_a_moderators_suspension_outlasts_the_keys_own(admin):
    secret = new_secret()
    id = put(secret, "1", username="ann", suspended=True).json()["id"]

    admin.post(f"/people/{id}/moderate", {"suspends": "", "reason": "Spam"})

    assert put(secret, "1", suspended=False).status_code == 403


def test_a_refused_actor_counts_against_the_key(settings):
    settings.SOCIALGRAPH_ADDRESS_RATE = 1
    secret = new_secret()

    assert [me(secret, "nobody") for _ in range(3)] == [403] * 3


def test_form_rows_that_cannot_be_told_apart_are_refused():
    rows = {"follows[][follower]": [1, 2], "follows[][followee]": [3, 4], "follows[][daily_cap]": 1}

    answer = service(new_secret()).client.post("/api/v1/service/follows", rows)

    assert (answer.status_code, "daily_cap" in answer.json()["error"]) == (400, True)
