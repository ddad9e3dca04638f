"""Who may have a stream, for how long, and within what limits."""

import json
import socket
from contextlib import ExitStack

import pytest
import requests
from django.db import connection
from oauth2_provider.models import AccessToken
from websockets.exceptions import InvalidStatus

from accounts.auth.access import revoke_all
from accounts.lifecycle.services import delete_account
from accounts.models import ServiceKey
from core.db import sql
from core.errors import TooMany
from core.live.audience import PER_ACCOUNT, PER_ADDRESS, Audience
from core.live.listeners import Listener
from feeds.live.listeners import MOST_STREAMS, OpenPage
from socialgraph.community.models import Announcement
from socialgraph.integrations.service.services import give_new_secret
from tests.support import stores
from tests.support.people import Api, follow, make_user, signed_in, suspend
from tests.support.races import eventually
from tests.support.streams import socket_to, until_closed


def refusal(site, path="/api/v1/streaming", **options):
    with pytest.raises(InvalidStatus) as refused:
        socket_to(site, path, **options)
    return refused.value.response.status_code, refused.value.response.body.decode()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def as_page(client, origin):
    cookie = f"sessionid={client.cookies['sessionid'].value}"
    return {"origin": origin, "additional_headers": {"Cookie": cookie}}


def watching(site, client, **shown):
    page = socket_to(site, "/live", **as_page(client, site))
    page.send(json.dumps(shown))
    assert json.loads(page.recv(20))["payload"] == "all"
    return page


def test_a_token_is_taken_from_a_header_the_query_or_the_subprotocol(site, alice):
    token = Api(alice).token
    ways = [("", {"additional_headers": bearer(token)}), (f"&access_token={token}", {})]
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(
                socket_to(site, f"/api/v1/streaming/?stream=user{query}", **options)
            )
            for query, options in [*ways, ("", {"subprotocols": [token]})]
        ]
        Api(alice).publish()

        assert [json.loads(each.recv(20))["event"] for each in sockets] == ["update"] * 3
        assert sockets[-1].subprotocol == token
    assert Api().get("instance")["urls"]["streaming_api"] == "ws://testserver"


def test_a_stream_is_refused_with_its_cause(site, listen, alice, bob):
    others_list = Api(bob).post("lists", title="Theirs")["id"]
    narrow = Api(alice, scopes="read:statuses").token
    listener, whole = listen(alice, token=narrow), Api(alice).token

    def status(path, token):
        url = f"{site}/api/v1/streaming/{path}"
        return requests.get(
            url, headers=token and bearer(token), stream=True, timeout=20
        ).status_code

    assert [status("public", token) for token in (None, "wrong")] == [401, 401]
    assert refusal(site)[0] == refusal(site, subprotocols=["wrong"])[0] == 401
    assert refusal(site, "/api/v1/timelines/home")[0] == 403
    for name in ("user:notification", "relationships", f"list list={others_list}"):
        assert status(name.replace(":", "/").replace(" ", "?"), narrow) == 403
        assert "scope" in listener.ask("subscribe", name)["error"]
    paths = ["nothing", "hashtag", "list", "list?list=a", f"list?list={others_list}"]
    assert [status(path, whole) for path in paths] == [422, 422, 422, 422, 404]
    assert listener.ask("sing", "user")["status"] == 400


@pytest.mark.parametrize(
    "end",
    [
        lambda user: AccessToken.objects.filter(user=user).earliest("pk").delete(),
        lambda user: revoke_all(account_id=user.id),
        lambda user: delete_account(account_id=user.id),
        suspend,
    ],
)
def test_a_stream_ends_with_its_token_and_carries_nothing_later(listen, alice, bob, end):
    listener, other = listen(alice, "public"), listen(bob, "public")

    end(alice)
    Api(bob).publish()

    assert until_closed(listener.socket) == []
    assert len(other.heard()) == 2


@pytest.mark.parametrize("is_renewed", [False, True])
def test_a_service_key_listens_for_its_accounts_until_it_is_ended(site, is_renewed):
    secret = give_new_secret(key := ServiceKey(name="Shop"))
    headers = bearer(secret) | {"X-Act-As": "7"}
    requests.put(f"{site}/api/v1/service/accounts/7", {"username": "seven"}, headers=bearer(secret))
    with socket_to(site, "/api/v1/streaming?stream=public", additional_headers=headers) as stream:
        Api(make_user()).publish()
        assert json.loads(stream.recv(20))["event"] == "update"

        key.is_active = is_renewed
        give_new_secret(key) if is_renewed else key.save()

        assert until_closed(stream) == []


def test_a_pages_stream_needs_the_sites_own_origin_and_ends_with_its_session(site):
    alice = make_user(password="the old one")
    first, second = signed_in(alice), signed_in(alice)
    for origin in (None, "null", "http://127.0.0.1:1", "https://elsewhere.example"):
        assert refusal(site, "/live", **as_page(first, origin))[0] == 403
    assert refusal(site, "/live", origin=site)[0] == 403
    assert refusal(site, **as_page(first, site))[0] == 401
    with watching(site, first) as signs_out, watching(site, second) as stays:
        first.post("/accounts/logout/")
        assert until_closed(signs_out) == []
        follow(make_user(), alice)
        assert json.loads(stays.recv(20))["event"] == "changed"

        alice.set_password("a new one")
        alice.save()
        until_closed(stays)


def test_a_page_is_not_nudged_by_what_its_reader_may_not_see(site, alice, bob):
    author = Api(bob)
    public, hidden = author.publish(), author.publish(visibility="private")
    with watching(site, signed_in(alice), posts=[public, hidden], stream="public") as page:
        author.publish(in_reply_to_id=public, visibility="private")
        author.request("put", f"statuses/{hidden}", {"status": "Changed"})
        author.request("delete", f"statuses/{hidden}")
        author.act("mute", alice)
        Api(alice).post("markers", notifications={"last_read_id": 1})

        assert json.loads(page.recv(20))["payload"] == "bell"


def test_an_account_has_so_many_streams_in_a_process_and_a_connection_so_many(
    lone_site, listen, alice
):
    site = lone_site
    listeners = [listen(alice, at=site) for _ in range(PER_ACCOUNT)]
    status, body = refusal(site, subprotocols=[listeners[0].token])
    assert (status, f"{PER_ACCOUNT} streams" in body) == (429, True)
    listeners[0].heard()

    def metric(name):
        text = requests.get(f"{site}/metrics", headers=bearer("scraper")).text
        return float(text.partition(f"\nsocialgraph_{name} ")[2].split()[0])

    assert metric("streams") == PER_ACCOUNT
    eventually(lambda: metric("stream_lag_seconds_count") > 0)
    # The hub's, and those of the threads for requests.
    others = "SELECT count(*) FROM pg_stat_activity WHERE backend_start > %s AND datname = %s"
    assert sql.rows(others, [alice.date_joined, connection.settings_dict["NAME"]])[0][0] <= 6
    listeners.pop().socket.close()
    eventually(lambda: metric("streams") == PER_ACCOUNT - 1)

    last = listen(alice, *(f"hashtag tag=t{n}" for n in range(MOST_STREAMS - 1)), at=site)
    assert f"{MOST_STREAMS} streams" in last.ask("subscribe", "public")["error"]
    last.socket.send(" " * 20_000)
    assert until_closed(last.socket) == []


def test_an_address_has_so_many_streams():
    audience = Audience()
    pages = [OpenPage(None, number, bool) for number in range(PER_ADDRESS + 2)]
    for page in pages[:PER_ADDRESS]:
        audience.add(page, "192.0.2.1")

    with pytest.raises(TooMany, match="This address"):
        audience.add(pages[-1], "192.0.2.1")
    audience.add(pages[-1], "192.0.2.2")
    audience.remove(pages[0])
    audience.add(pages[-2], "192.0.2.1")

    assert len(audience.everyone(Listener)) == PER_ADDRESS + 1


def test_a_listener_that_does_not_read_is_closed_and_holds_up_no_other(site, listen, alice, bob):
    reading = listen(bob)
    with socket.socket() as slow:
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
        slow.settimeout(20)
        slow.connect(("127.0.0.1", int(site.rpartition(":")[2])))
        slow.sendall(
            f"GET /api/v1/streaming/user?access_token={Api(alice).token} HTTP/1.1\r\n"
            "Host: 127.0.0.1\r\nConnection: close\r\n\r\n".encode()
        )
        assert b" 200 " in slow.recv(100)

        for _ in range(40):
            Announcement.objects.create(text="a " * 150_000)
            assert len(reading.heard()) == 1

        received = b"".join(iter(lambda: slow.recv(1 << 20), b""))
    assert 0 < received.count(b"event: announcement\n") < 30


def test_streams_end_when_news_may_have_been_missed(lone_site, listen, alice):
    listener = listen(alice, at=lone_site)

    stores.cut_subscribers()
    assert until_closed(listener.socket) == []
    listener = listen(alice, at=lone_site)
    with ExitStack() as stack:
        for server in stores.cache_servers():
            stack.enter_context(stores.frozen(server))
        assert until_closed(listener.socket) == []
        assert refusal(lone_site, subprotocols=[listener.token])[0] == 503

    url, headers = f"{lone_site}/api/v1/streaming/user", bearer(listener.token)
    eventually(lambda: requests.get(url, headers=headers, stream=True).ok)
