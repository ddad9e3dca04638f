import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from http.client import HTTPException

import pytest
from django.db import transaction
from django.utils import timezone
from django.utils.http import http_date

from core import mail
from core.models import Outbox
from core.outbox import jobs
from core.web.outgoing import post
from socialgraph import __version__
from socialgraph.embedded.supervisor import WORKERS
from socialgraph.integrations.models import Delivery, Webhook
from socialgraph.integrations.webhooks import jobs as effects
from tests.support import stores
from tests.support.people import Api, block, follow, make_users
from tests.support.receivers import Receiver


def attempt():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    jobs.run_next(Outbox.objects.filter(queue="webhooks"))


def test_each_change_that_commits_is_one_event(alice, bob, locked):
    with Receiver().up() as receiver, Receiver(["block.created"]).up() as choosy:
        for _ in range(2):
            follow(alice, bob)
            follow(alice, locked)
        with transaction.atomic():
            follow(bob, alice)
            transaction.set_rollback(True)
        post = Api(bob).publish("Secret", ref="photo:7")
        block(bob, alice)
        bob.delete()
        stores.run_jobs()

    events = list(receiver.events().values())
    assert [event["type"] for event in events] == [
        *("follow.created", "request.created", "post.created", "follow.deleted"),
        *("block.created", "account.deleted", "block.deleted", "post.deleted"),
    ]
    assert events[0]["data"]["follower"] == {
        "id": str(alice.id),
        "external_id": None,
        "service_key_id": None,
    }
    assert (events[2]["data"]["id"], events[2]["data"]["ref"]) == (str(post), "photo:7")
    assert "Secret" not in str(events)
    assert choosy.received == [receiver.received[4]]


@pytest.mark.parametrize("status", [307, 500])
def test_a_failure_backs_off_and_no_redirect_is_followed(alice, bob, status):
    with Receiver().up() as receiver:
        receiver.status = status
        follow(alice, bob)
        for _ in range(6):
            attempt()
        waiting = Delivery.objects.get()
        assert (len(receiver.received), waiting.last_error) == (6, f"HTTP {status}")
        assert timedelta(seconds=16) < waiting.due_at - timezone.now() <= timedelta(seconds=32)
        assert Outbox.objects.get(queue="webhooks").run_at == waiting.due_at

        receiver.status = 200
        attempt()

    assert (len(receiver.events()), Outbox.objects.filter(queue="webhooks").count()) == (1, 0)


def test_an_event_that_was_given_up_is_replayed_from_the_admin(admin, alice, bob, monkeypatch):
    monkeypatch.setattr(effects, "MAX_FAILURES", 1)
    monkeypatch.setattr(effects, "TIMEOUT_SECONDS", 0.2)
    with Receiver().up() as receiver:
        receiver.may_answer.clear()
        follow(alice, bob)
        attempt()
        given_up = Delivery.objects.get(due_at=None, failures=1)
        receiver.may_answer.set()
        monkeypatch.undo()

        admin.post("/admin/site/delivery/", {"action": "replay", "_selected_action": given_up.pk})
        stores.run_jobs()

    assert (len(receiver.received), len(receiver.events())) == (2, 1)
    assert Delivery.objects.get().delivered_at


def test_a_receiver_that_hangs_delays_no_other_nor_mail(start_celery, mailbox, alice):
    with Receiver().up() as slow, Receiver().up() as quick:
        slow.may_answer.clear()
        start_celery(beat=True, queues=["default"])
        for fan in make_users(20):
            follow(fan, alice)
        start_celery(queues=WORKERS[-1:])
        stores.eventually(lambda: slow.received)
        follow(alice, fan)
        mail.send_later(to="ann@example.com", subject="Hello", body="Hello")

        stores.eventually(lambda: len(quick.events()) == 21 and mailbox.messages)

        assert not Delivery.objects.filter(webhook=slow.webhook, failures__gt=0).exists()
        assert len(slow.received) == 1


def test_the_admin_sets_one_up_and_takes_only_http(admin):
    for url in ("ftp://example.org/", "http://127.0.0.1:9/in"):
        admin.post(
            "/admin/site/webhook/add/",
            {"url": url, "events": ["follow.created"], "is_active": "on"},
        )

    made = Webhook.objects.get()
    assert made.secret in admin.get(f"/admin/site/webhook/{made.pk}/change/").text


def test_one_that_is_turned_off_gets_its_backlog_only_when_it_is_on_again(admin, alice, bob):
    with Receiver().up() as receiver:
        follow(alice, bob)
        form = {"url": receiver.webhook.url, "events": ["follow.created"]}
        for switch, received in (({}, 0), ({"is_active": "on"}, 1)):
            admin.post(f"/admin/site/webhook/{receiver.webhook.pk}/change/", form | switch)
            stores.run_jobs()
            assert len(receiver.received) == received


def test_an_answer_that_trickles_for_ever_is_cut_off():
    def trickle():
        with server.accept()[0] as line, suppress(OSError):
            while line.send(b"H"):
                time.sleep(0.01)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        pool.submit(trickle)
        with pytest.raises((OSError, HTTPException)):
            post(
                f"http://127.0.0.1:{server.getsockname()[1]}",
                b"{}",
                {},
                seconds=0.2,
                is_guarded=False,
            )


@pytest.mark.parametrize(
    ("rest", "target"), [("?k=1", "/?k=1"), ("", "/"), ("//in/é?k=1#top", "//in/%C3%A9?k=1")]
)
def test_a_request_names_its_sender_and_keeps_its_address(alice, bob, rest, target):
    with Receiver().up() as receiver:
        Webhook.objects.update(url=f"http://127.0.0.1:{receiver.port}{rest}")
        follow(alice, bob)
        stores.run_jobs()

    assert receiver.requests == [(f"POST {target} HTTP/1.1", f"socialgraph/{__version__}")]


def test_any_host_may_receive_and_a_malformed_address_is_refused(admin):
    good = ["http://app:3000/hook", "http://my_app", "http://[::1]:81/", "https://bü.example?k=1"]
    bad = ["http://", "http://a b/", "http://a..b/", "http://app:70000/", "http://me:pw@app/"]
    for url in good + bad:  # They are off, so none is ever called.
        answer = admin.post("/admin/site/webhook/add/", {"url": url, "events": ["follow.created"]})
        assert answer.status_code == (302 if url in good else 200), url

    assert [webhook.url for webhook in Webhook.objects.order_by("pk")] == good


def test_410_turns_it_off_and_the_admin_sees_why(admin, alice, bob, carol):
    with Receiver().up() as receiver:
        page = f"/admin/site/webhook/{receiver.webhook.pk}/change/"
        receiver.status = 410
        follow(alice, bob)
        follow(alice, carol)
        for _ in range(3):
            attempt()
        assert (len(receiver.received), Webhook.objects.get().is_active) == (1, False)
        for path in (page, "/admin/site/webhook/"):
            assert "the receiver answered 410 Gone" in admin.get(path).text

        receiver.status = 204
        admin.post(
            page, {"url": receiver.webhook.url, "events": ["follow.created"], "is_active": "on"}
        )
        attempt()

    assert len(receiver.events()) == 2
    assert "410 Gone" not in admin.get(page).text


@pytest.mark.parametrize(
    ("retry_after", "minutes"),
    [
        (lambda: "600", 10),
        (lambda: http_date(time.time() + 1_200), 20),
        (lambda: "9" * 5_000, 60),
        (lambda: "Fri, 31 Dec 9999 23:59:59 GMT", 60),
    ],
)
def test_retry_after_holds_every_event_for_an_hour_at_most(admin, alice, bob, retry_after, minutes):
    with Receiver().up() as receiver:
        receiver.status, receiver.headers = 429, {"Retry-After": retry_after()}
        follow(alice, bob)
        attempt()
        follow(bob, alice)
        attempt()
        wait = Outbox.objects.get(queue="webhooks").run_at - timezone.now()
        assert (len(receiver.received), round(wait / timedelta(minutes=1))) == (1, minutes)
        assert "Paused until" in admin.get("/admin/site/webhook/").text

        receiver.status = 204
        Webhook.objects.update(paused_until=timezone.now())
        attempt()

    assert len(receiver.events()) == 2


@pytest.mark.parametrize("retry_after", ["soon", "-5", "Thu, 01 Jan 2015 00:00:00 GMT"])
def test_a_retry_after_that_is_past_or_unreadable_holds_nothing(alice, bob, retry_after):
    with Receiver().up() as receiver:
        receiver.status, receiver.headers = 503, {"Retry-After": retry_after}
        follow(alice, bob)
        attempt()
        attempt()

    assert (len(receiver.received), Delivery.objects.get().last_error) == (2, "HTTP 503")
