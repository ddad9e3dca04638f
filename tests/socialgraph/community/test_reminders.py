import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.db.models import F

from core.models import Outbox
from core.outbox import jobs
from socialgraph.operations.dashboard.selectors import queue_states
from tests.support.people import Api, block, change, follow, make_user


@pytest.fixture
def reader():
    user = make_user("reader", email="reader@example.com", wants_reminders=True, locked=True)
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
    return user


def mail_after(minutes):
    gone = timedelta(minutes=minutes)
    Outbox.objects.update(run_at=F("run_at") - gone, created_at=F("created_at") - gone)
    jobs.drain("mail")
    sent, mail.outbox[:] = list(mail.outbox), []
    return sent


def test_what_stays_unread_for_ten_minutes_is_mailed_once_and_together(reader, bob, carol):
    Api(bob).publish("@reader Are you coming?")
    assert mail_after(9) == []
    assert {state.depth for state in queue_states() if state.queue == "mail"} == {0}
    follow(carol, reader)

    [sent] = mail_after(2)

    assert (sent.to, sent.subject) == ([reader.email], "[socialgraph] @bob mentioned you")
    assert "Are you coming?" in sent.body
    assert "@carol asked to follow you" in sent.body
    assert mail_after(10) == []
    assert not Outbox.objects.filter(queue="mail").exists()


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda me, other: Api(me).post("markers", notifications={"last_read_id": 10**17}),
        lambda me, other: change(me, wants_reminders=False),
        lambda me, other: EmailAddress.objects.update(verified=False),
        block,
    ],
)
def test_it_is_judged_as_it_is_sent(reader, bob, meanwhile):
    Api(bob).publish("@reader Hello")

    meanwhile(reader, bob)

    assert mail_after(11) == []


def test_nobody_is_mailed_unasked_or_of_a_like(reader, alice, bob):
    Api(bob).publish("@alice Hello")
    Api(bob).post(f"statuses/{Api(reader).publish(visibility='public')}/favourite")

    assert not Outbox.objects.filter(queue="mail").exists()


def test_its_link_turns_only_these_off(reader, bob, client):
    change(reader, wants_digest=True)
    Api(bob).publish("@reader Hello")
    [sent] = mail_after(11)

    client.post(re.search(r"/unsubscribe/[^>]+", sent.extra_headers["List-Unsubscribe"])[0])

    reader.refresh_from_db()
    assert (reader.wants_reminders, reader.wants_digest) == (False, True)
