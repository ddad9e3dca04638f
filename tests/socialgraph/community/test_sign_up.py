from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from socialgraph.community.models import Invitation, SignUpRequest, SiteProfile
from tests.support import stores
from tests.support.people import Api, change, follow, make_moderator, make_users, signed_in
from tests.support.races import in_parallel

PASSWORD = "long enough 42"


def sign_up(name="ann", client=None, **fields):
    data = {
        "username": name,
        "email": f"{name}@example.com",
        "password1": PASSWORD,
        "password2": PASSWORD,
    }
    return (client or Client()).post("/accounts/signup/", data | fields, follow=True)


def set_mode(mode):
    SiteProfile(pk=1, sign_up=mode, name="Bees").save()


def invited(invitation):
    client = Client()
    client.get(f"/invite/{invitation.code}")
    return client


def names():
    return set(User.objects.present().values_list("username", flat=True))


@pytest.mark.parametrize("name", ["ALICE", "has space", "аlice", "x" * 31, ".dot"])  # noqa: RUF001
def test_a_taken_or_malformed_name_is_refused(alice, name):
    assert list(sign_up(name, email="new@example.com").context["form"].errors) == ["username"]
    assert User.objects.count() == 1


def test_whoever_fills_the_honeypot_gets_no_account():
    assert sign_up(homepage="http://example.org").status_code == 200
    assert not User.objects.exists()


def test_one_posts_only_after_confirming_the_address(mailbox, bob):
    set_mode("open")
    sign_up(client=(client := Client()))
    api, post = Api(User.objects.get(username="ann")), Api(bob).publish()
    for path in ("statuses?status=Hi", f"statuses/{post}/reblog"):
        status, message = api.refusal("post", path)
        assert (status, "Confirm your email" in message) == (403, True)

    stores.run_jobs()
    client.post(mailbox.link_for("ann@example.com"))

    assert api.publish()
    assert mailbox.messages[0]["Subject"].startswith("[Bees] ")


def test_a_closed_site_takes_nobody_even_with_an_invitation():
    set_mode("closed")

    assert "not taking new accounts" in sign_up(client=invited(Invitation.objects.create())).text
    assert not User.objects.exists()


def test_an_invitation_works_as_often_and_as_long_as_it_says():
    set_mode("invitation")
    twice = Invitation.objects.create(uses_left=2)
    assert "by invitation" in sign_up().text
    sign_up(client=invited(Invitation.objects.create(expires_at=timezone.now())))
    assert names() == set()

    clients = [invited(twice) for _ in range(5)]
    in_parallel([lambda n=n: sign_up(f"n{n}", clients[n]) for n in range(5)])

    assert len(names()) == 2


def test_an_applicant_is_unseen_until_approved_and_the_rejected_are_deleted(mailbox):
    set_mode("approval")
    assert "reason" in sign_up().context["form"].errors
    for name in ("ann", "bot"):
        assert "Awaiting approval" in sign_up(name, reason="I keep bees").text
    sign_up("friend", invited(Invitation.objects.create()))
    stores.run_jobs()
    assert (
        Client().post(mailbox.link_for("ann@example.com"), {"password": PASSWORD}).status_code
        == 302
    )
    credentials = {"login": "ann", "password": PASSWORD}
    assert "Awaiting approval" in Client().post("/accounts/login/", credentials, follow=True).text
    assert (names(), Client().get("/@ann").status_code) == ({"friend"}, 404)
    moderator = signed_in(make_moderator())

    for row, action in zip(
        SignUpRequest.objects.order_by("pk"), ("approve", "reject"), strict=True
    ):
        asked = {"action": action, "_selected_action": row.pk}
        moderator.post("/admin/site/signuprequest/", asked)
    assert User.objects.get(username="bot").state == "pending"  # It asks first.
    moderator.post("/admin/site/signuprequest/", asked | {"confirmed": "", "reason": "No bees."})
    stores.run_jobs()

    assert Client().post("/accounts/login/", credentials).url == "/"
    assert Api(User.objects.get(username="ann")).publish()
    assert not User.objects.filter(username="bot").exists()
    assert "No bees." in mailbox.to("bot@example.com")[-1].get_content()
    assert "is approved" in mailbox.to("ann@example.com")[-1]["Subject"]
    stores.assert_reconciled()


def test_a_new_account_has_lower_limits_for_a_while(settings):
    settings.SOCIALGRAPH_NEW_DAILY_FOLLOWS = settings.SOCIALGRAPH_NEW_DAILY_POSTS = 1
    sign_up()
    change(ann := User.objects.get(), must_confirm_email=False)
    api, (first, second) = Api(ann), make_users(2)
    api.publish()
    follow(ann, first)
    calls = ("statuses?status=Again", f"accounts/{second.id}/follow")
    assert [api.refusal("post", path)[0] for path in calls] == [429, 429]

    change(ann, new_until=ann.new_until - timedelta(days=3))

    assert [api.request("post", path).status_code for path in calls] == [200, 200]
