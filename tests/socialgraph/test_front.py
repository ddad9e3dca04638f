"""The real web server, as slow, odd and proxied clients meet it."""

import asyncio
import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlsplit

import pytest
import requests
from django.core.handlers.wsgi import WSGIHandler
from django.db import transaction
from django.test import Client

from core.db import locks, sql
from feeds.models import Post
from socialgraph.front import bodies
from socialgraph.front.application import Front
from socialgraph.portability.post_loader import store_posts
from tests.support import stores
from tests.support.people import Api, follow, make_user, make_users, signed_in
from tests.support.servers import web_server

FORM = "application/x-www-form-urlencoded"


def bearer(user):
    return {"Authorization": f"Bearer {Api(user).token}"}


def begin(site, path, start=b"", **headers):
    """A connection on which a POST has begun."""
    line = socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=30)
    head = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    line.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{head}\r\n".encode() + start)
    return line


def test_a_chunked_body_is_read(site, alice, bob):
    def send(method, path, body):
        headers = bearer(alice) | {"Content-Type": FORM}
        chunks = iter([body[:4], body[4:]])
        return requests.request(
            method, f"{site}/api/v1/{path}", data=chunks, headers=headers
        ).json()

    post = Api(bob).publish()

    assert send("PATCH", "accounts/update_credentials", b"locked=true")["locked"] is True
    assert send("POST", f"statuses/{post}/reblog", b"visibility=private")["visibility"] == "private"


@pytest.mark.parametrize(
    ("framing", "start"),
    [
        ({"Content_Length": 40}, b"status=Secret"),
        ({"Transfer_Encoding": "chunked"}, b"d\r\nstatus=Secret\r\n"),
    ],
)
def test_a_body_that_is_cut_short_does_nothing(site, alice, framing, start):
    with begin(
        site, "/api/v1/statuses", start, Content_Type=FORM, **framing, **bearer(alice)
    ) as line:
        line.shutdown(socket.SHUT_WR)
        assert b" 200 " not in line.recv(100)

    assert not Post.objects.exists()


def test_bodies_that_never_finish_hold_up_nobody(site, alice):
    terms = {"Content_Type": "multipart/form-data; boundary=x", "Content_Length": 10**6}
    headers = bearer(alice)

    with ExitStack() as stack:
        for _ in range(50):
            stack.enter_context(begin(site, "/api/v2/media", b"--x\r\n", **terms, **headers))

        for _ in range(10):
            assert requests.get(f"{site}/api/v1/timelines/home", headers=headers, timeout=20).ok


@pytest.mark.parametrize("path", ["/api/v2/media", "/accounts/login/"])
def test_an_oversized_body_is_refused_unread(site, path):
    terms = {"Content_Type": "multipart/form-data; boundary=x", "Content_Length": 2**30}

    with begin(site, path, **terms) as line, HTTPResponse(line) as response:
        response.begin()
        assert (response.status, b"over 168820736 bytes" in response.read()) == (413, True)


def test_a_chunked_body_has_the_same_limit(site, alice):
    chunks = (b"x" * 2**16 for _ in range(40))

    response = requests.post(f"{site}/api/v1/statuses", chunks, headers=bearer(alice))

    assert (response.status_code, "1048576 bytes" in response.json()["error"]) == (413, True)


def test_no_spelling_of_a_header_passes_for_the_proxys():
    def status(site, claimed):
        with closing(HTTPConnection(urlsplit(site).netloc)) as line:
            line.putrequest("GET", "/api/v1/instance/rules")
            line.putheader("X-Forwarded-For", claimed)
            line.putheader("X-Forwarded-For", "192.0.2.1")
            line.putheader("X_Forwarded_For", claimed)
            line.endheaders()
            return line.getresponse().status

    with web_server(SOCIALGRAPH_PROXIES="1", SOCIALGRAPH_ADDRESS_RATE="1") as site:
        assert [status(site, f"192.0.2.{n}") for n in (8, 9)] == [200, 429]


def test_a_write_that_cannot_get_its_lock_gives_its_thread_back(site, alice, bob):
    headers = bearer(alice)

    with transaction.atomic():
        locks.acquire(exclusive=[bob.id])
        answer = requests.post(
            f"{site}/api/v1/accounts/{bob.id}/follow", headers=headers, timeout=30
        )

    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")


@pytest.mark.faults
def test_writes_that_wait_out_a_frozen_cache_hold_no_thread(site, alice):
    """All are stored before the first is answered, though there are more than threads."""
    fans = make_users(12)
    for fan in fans:
        follow(fan, alice)
    tokens, path = list(map(bearer, fans)), f"/api/v1/accounts/{alice.id}/unfollow"

    with stores.cache_frozen(), ExitStack() as stack:
        lines = [stack.enter_context(begin(site, path, **token)) for token in tokens]
        assert b" 200 " in lines[0].recv(100)
        assert sql.rows("SELECT count(*) FROM follow") == [(0,)]
        assert all(b" 200 " in line.recv(100) for line in lines[1:])


def test_behind_a_proxy_that_passes_nothing_on_the_site_goes_by_its_url(settings, mailbox):
    settings.SOCIALGRAPH_URL = url = "https://social.example"
    settings.ALLOWED_HOSTS, settings.SECURE_SSL_REDIRECT = ["127.0.0.1", "social.example"], True
    ann = make_user("ann", email="ann@example.com", password="a long password")
    ann.emailaddress_set.update_or_create(email=ann.email, defaults={"verified": True})
    client = Client(enforce_csrf_checks=True, HTTP_HOST="127.0.0.1:8000")
    Post.objects.create(author=ann, text="Hello")

    feed = client.get("/api/v1/timelines/public")
    form = {"csrfmiddlewaretoken": client.get("/accounts/password/reset/").context["csrf_token"]}
    client.post("/accounts/password/reset/", form | {"email": ann.email}, HTTP_ORIGIN=url)
    stores.run_jobs()

    assert feed.json()[0]["url"].startswith(f"{url}/@ann/")
    assert feed["Link"].startswith(f"<{url}/api/")
    assert client.get("/api/v2/instance").json()["domain"] == "social.example"
    assert mailbox.link_for(ann.email).startswith(f"{url}/accounts/")


@pytest.mark.parametrize("path", ["/oauth/authorize", "/accounts/login/", "/about"])
def test_no_page_cuts_an_apps_popup_off_from_its_opener(client, path):
    assert "Cross-Origin-Opener-Policy" not in client.get(path)


def refusal_of(chunks, declared):
    """The answer to a multipart body that comes in these chunks, and then stops."""

    async def receive():
        await asyncio.sleep(0.01 if chunks else 60)
        return {"type": "http.request", "body": chunks.pop(0), "more_body": True}

    async def send(message):
        sent.append(message)

    sent, address = [], ("127.0.0.1", 80)
    headers = [(b"content-type", b"multipart/form-data"), (b"content-length", b"%d" % declared)]
    scope = {
        "type": "http",
        "method": "POST",
        "path": "/api/v2/media",
        "raw_path": b"/api/v2/media",
    }
    scope |= {"query_string": b"", "server": address, "client": address, "scheme": "http"}
    asyncio.run(Front(WSGIHandler())(scope | {"headers": headers}, receive, send))
    return sent[0]["status"], json.loads(sent[1]["body"])["error"]


@pytest.mark.faults
@pytest.mark.parametrize(
    ("limits", "chunks", "status", "cause"),
    [
        ({"SILENCE_SECONDS": 0.1}, [b"x" * 10**5], 408, "stopped arriving"),
        ({"SILENCE_SECONDS": 0.1}, [b"x"] * 10**4, 408, "stopped arriving"),
        ({"ADDRESS_BYTES": 10}, [b"x" * 11], 429, "from your address"),
        ({"RESERVE_SHARE": 2, "RESERVE_BYTES": 2**60}, [b"x" * 10**5], 507, "disk is full"),
    ],
    ids=["silent", "trickling", "too much at once", "no room"],
)
def test_a_body_past_a_limit_is_refused_with_the_cause(monkeypatch, limits, chunks, status, cause):
    for name, value in {"LINGER_SECONDS": 0, **limits}.items():
        monkeypatch.setattr(bodies, name, value)

    found, error = refusal_of(list(chunks), declared=10**6)

    assert (found, cause in error) == (status, True)


def test_a_download_of_several_chunks_arrives_whole(site, alice):
    store_posts(Post(author=alice, text="x" * 500) for _ in range(1_500))
    cookies = {"sessionid": signed_in(alice).cookies["sessionid"].value}

    answer = requests.get(f"{site}/settings/export/everything.json", cookies=cookies)

    assert len(answer.json()["posts"]) == 1_500


def test_a_request_that_offers_http2_keeps_its_body(site, alice):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    with requests.Session() as java:
        java.headers.update({"Authorization": f"Bearer {Api(alice).token}", **offer})
        texts = ["First", "Second"]
        answers = [java.post(f"{site}/api/v1/statuses", json={"status": text}) for text in texts]

    assert [each.json()["content"] for each in answers] == [f"<p>{text}</p>" for text in texts]


def test_endless_headers_are_refused(site):
    with socket.create_connection(("127.0.0.1", int(site.rpartition(":")[2])), 20) as line:
        line.sendall(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: " + b"a" * 128 * 1024)

        assert b"headers are over" in line.recv(1_000)
