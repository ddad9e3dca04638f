import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from django.utils import timezone

from accounts.models import User
from core import mail
from core.models import Outbox
from core.outbox import jobs
from socialgraph.community.models import SiteProfile
from socialgraph.community.unread_mail import jobs as digest
from tests.support import stores
from tests.support.people import (
    Api,
    change,
    follow,
    make_user,
    mute,
    signed_in,
    view_without_script,
)


def reachable(name, *, verified=True, **fields):
    user = make_user(name, email=f"{name}@example.com", password="an old one 41", **fields)
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=verified)
    return user


def send_digests():
    digest.start(timezone.now())
    stores.run_jobs()


def test_a_real_worker_sends_the_mail_that_resets_a_password(mailbox, start_celery, client):
    api = Api(reachable("ann"))
    client.post("/accounts/password/reset/", {"email": "ann@example.com"})
    assert mailbox.messages == []

    start_celery()
    form = client.get(mailbox.link_for("ann@example.com")).url
    client.post(form, {"password1": "another one 43", "password2": "another one 43"})

    assert User.objects.get().check_password("another one 43")
    assert api.refusal("get", "timelines/home")[0] == 401


@pytest.mark.faults
@pytest.mark.parametrize(
    ("refusal", "is_kept"),
    [
        ("451 Later", True),
        ("450 4.1.1 Not known yet", True),
        ("554 5.7.1 Relay access denied", True),
        ("550 relay not permitted", True),
        ("530 5.7.0 Authentication required", True),
        ("550 5.1.8 Bad sender", True),
        ("552 5.2.2 Mailbox full", True),
        ("550 5.1.1 Nobody", False),
        ("550-5.1.1 Nobody\r\n550 5.1.1 of that name", False),
        ("556 5.1.10 That domain takes no mail", False),
    ],
)
def test_a_mail_is_tried_again_unless_its_address_is_bad(mailbox, refusal, is_kept):
    mail.send_later(to="ann@example.com", subject="Two\nlines", body="Hello")
    mailbox.refusal = refusal
    jobs.run_next(Outbox.objects.all())

    mailbox.refusal = None
    jobs.run_next(Outbox.objects.all())

    assert [message["Subject"] for message in mailbox.messages] == ["Two lines"] * is_kept


def test_a_digest_tells_once_of_unread_requests_mentions_and_followers(mailbox, bob, carol):
    SiteProfile(pk=1, name="<b>Bees").save()
    ann = reachable("ann", wants_digest=True)
    follow(bob, ann)
    change(ann, locked=True)
    follow(carol, ann)
    Api(bob).publish("@ann <b>Look</b> & see")
    Api(bob).post(f"statuses/{Api(ann).publish()}/favourite")
    mute(ann, loud := make_user("loud"))
    Api(loud).publish("@ann Muted")
    secret = Api(carol).publish("@ann Secret", visibility="private")
    Api(carol).request("put", f"statuses/{secret}", {"status": "Secret"})

    send_digests()
    send_digests()

    [message] = mailbox.messages
    lines = [line for line in message.get_content().splitlines() if line.startswith(("@", "  >"))]
    assert lines == [
        "@bob mentioned you",
        "  > @ann <b>Look</b> & see",
        "@carol asked to follow you",
        "@bob followed you",
    ]
    assert (message.get_content_type(), message["Subject"]) == (
        "text/plain",
        "What you missed on <b>Bees",
    )


def test_a_digest_needs_consent_a_confirmed_address_and_something_unread(mailbox, bob):
    reader = reachable("reader", wants_digest=True)
    for user in (
        reachable("unasked"),
        reachable("unconfirmed", verified=False, wants_digest=True),
        reader,
    ):
        follow(bob, user)
    view_without_script(signed_in(reader), "/notifications")

    send_digests()

    assert mailbox.messages == []


def test_one_click_unsubscribes_and_a_look_does_not(mailbox, bob):
    follow(bob, reachable("ann", wants_digest=True))
    send_digests()
    [message], client = mailbox.messages, Client(enforce_csrf_checks=True)
    link, wanting = message["List-Unsubscribe"].strip("<> "), User.objects.filter(wants_digest=True)
    assert (client.get(link).status_code, client.post(link + "x").status_code) == (200, 404)
    assert (wanting.count(), message["List-Unsubscribe-Post"]) == (1, "List-Unsubscribe=One-Click")

    client.post(link, {"List-Unsubscribe": "One-Click"})

    assert wanting.count() == 0
