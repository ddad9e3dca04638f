"""Who hears of a decision, and what an appeal undoes."""

from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.db.models import F
from django.test import Client
from django.utils import timezone

from accounts.models import User
from core.errors import Refused
from feeds.models import Image
from socialgraph.moderation import appeals, services
from socialgraph.moderation.jobs import discard_old
from socialgraph.moderation.models import Decision, Report
from tests.socialgraph.community.test_first_day import reachable
from tests.socialgraph.community.test_sign_up import set_mode, sign_up
from tests.socialgraph.moderation.test_moderation import act
from tests.support import stores
from tests.support.browser import PASSWORD
from tests.support.images import upload
from tests.support.people import Api, change, follow, make_moderator, make_user, signed_in


def age(days):
    Decision.objects.update(created_at=F("created_at") - timedelta(days=days))
    Report.objects.update(target_deleted_at=F("target_deleted_at") - timedelta(days=days))
    discard_old(timezone.now())


def removed_reply(alice, bob):
    follow(alice, bob)
    root = Api(alice).publish("Question")
    image = upload(Api(bob)).json()
    post = Api(bob).publish("#rude", in_reply_to_id=root, media_ids=[image["id"]])
    Api(alice).publish("Below", in_reply_to_id=post)
    before = Api(alice).get(f"statuses/{post}")
    services.remove(moderator_id=(moderator := make_moderator()).id, post_ids=[post])
    assert Client().get(image["url"]).status_code == 404
    return moderator, before


def test_a_granted_appeal_puts_the_post_back_in_its_thread_and_feeds(alice, bob):
    moderator, before = removed_reply(alice, bob)
    stores.run_jobs(), stores.flush()
    assert int(before["id"]) not in Api(alice).walk("timelines/home")
    appeals.appeal(account_id=bob.id, decision_id=Decision.objects.get().pk, text="It was a joke")
    age(40)

    act(signed_in(moderator), "grant", Decision.objects.get())

    api = Api(alice)
    assert api.get(f"statuses/{before['id']}") == before
    assert int(before["id"]) in set(api.walk("timelines/home")) & set(
        api.walk("timelines/tag/rude")
    )
    assert len(api.get(f"statuses/{before['in_reply_to_id']}/context")["descendants"]) == 2
    assert Client().get(before["media_attachments"][0]["url"]).status_code == 200
    stores.run_jobs(), stores.assert_reconciled()


@pytest.mark.parametrize("end", ["time", "refusal", "deletion"])
def test_a_removed_posts_images_go_once_no_appeal_can_bring_it_back(alice, bob, end):
    moderator, _before = removed_reply(alice, bob)
    age(29)
    assert Image.objects.exists()

    if end == "time":
        age(2)
    elif end == "refusal":
        appeals.appeal(account_id=bob.id, decision_id=Decision.objects.get().pk, text="Please")
        act(signed_in(moderator), "turn_down", Decision.objects.get())
    else:
        bob.delete()

    assert not Image.objects.exists()
    for decision in Decision.objects.all():
        with pytest.raises(Refused, match="once, within 30 days"):
            appeals.appeal(account_id=bob.id, decision_id=decision.pk, text="Again")


def test_a_warning_needs_grounds_comes_once_and_names_no_moderator(mailbox):
    stores.manage("site_settings", "rules=Be kind")
    ann, moderator = reachable("ann", hears_only_followed=True), signed_in(make_moderator())
    address = f"/people/{ann.id}/moderate"
    assert "Give a rule or a reason" in moderator.post(address).text

    for _ in range(2):
        moderator.post(address, {"rules": "Be kind", "reason": "Shouting"})
    stores.run_jobs()

    [mail], client = mailbox.messages, signed_in(ann)
    for text in (mail.get_content(), client.get("/moderation").text):
        assert ("Be kind" in text, "Shouting" in text, "@moderator" in text) == (True, True, False)
    assert "made a decision about your account" in client.get("/notifications").text
    assert Api(ann).get("notifications") == []  # An app would not know the kind.
    assert signed_in(ann).get(address).status_code == 403


def test_a_suspended_account_learns_why_by_its_password_or_its_link_alone(mailbox):
    ann = reachable("ann", password=PASSWORD)
    act(signed_in(make_moderator()), "clear_spam", ann)
    stores.run_jobs()

    page = Client().post("/accounts/login/", {"login": "ann", "password": PASSWORD}, follow=True)

    link = mailbox.link_for("ann@example.com")
    assert "all its posts deleted" in page.text
    assert "Unkind" in Client().get(link).text
    assert Client().get(link + "x").url == "/moderation"
    wrong = Client().post("/accounts/login/", {"login": "ann", "password": "x"}, follow=True)
    assert "Unkind" not in wrong.text
    TOTP.activate(ann, generate_totp_secret())
    page = Client().post("/accounts/login/", {"login": "ann", "password": PASSWORD}, follow=True)
    assert "This account cannot sign in" in page.text
    change(ann, password="!")
    assert Client().get(link).url == "/moderation"


def test_a_report_about_staff_stays_from_moderators_once_that_account_is_deleted(alice):
    staff, moderator = make_user(is_staff=True), signed_in(make_moderator())
    Api(alice).post("reports", account_id=staff.id, comment="Unfair")
    assert moderator.get("/admin/").context["dashboard"].open_reports == 0

    staff.delete(), stores.run_jobs()

    assert "Unfair" not in moderator.get("/admin/site/report/?state=all").text


def test_a_moderator_removes_a_post_that_nobody_has_reported(alice):
    post = Api(alice).publish("Rude")

    signed_in(make_moderator()).post(f"/posts/{post}/remove", {"reason": "Unkind"})

    assert Api().walk("timelines/public") == []
    assert Decision.objects.values_list("post_texts", "reason").get() == (["Rude"], "Unkind")


def test_moderators_hear_of_reports_and_applicants_but_not_of_those_on_staff(mailbox, alice, bob):
    moderator, root = make_moderator(), reachable("root", is_staff=True, is_superuser=True)
    Api(alice).post("reports", account_id=moderator.id)
    assert "A report is waiting" not in signed_in(moderator).get("/notifications").text

    Api(alice).post("reports", account_id=bob.id)
    set_mode("approval"), sign_up(reason="Bees")
    stores.run_jobs()

    for user in (moderator, root):
        page = signed_in(user).get("/notifications").text
        assert ("A report is waiting" in page, "Someone asks to join" in page) == (True, True)
    assert {each["Subject"].split("] ")[1] for each in mailbox.to("root@example.com")} == {
        "A report is waiting",
        "Someone asks to join",
    }


def test_a_report_shows_its_thread_as_the_reporter_saw_it_and_outlives_the_account(
    admin, alice, bob
):
    root = Api(alice).publish("Question")
    post = Api(bob).publish("Rude", in_reply_to_id=root, media_ids=[upload(Api(bob)).json()["id"]])
    Api(make_user()).publish("Whisper", in_reply_to_id=post, visibility="private")
    report = Api(alice).post("reports", account_id=bob.id, status_ids=[post])
    address = f"/admin/site/report/{report['id']}/change/"
    page = admin.get(address).text
    assert [each in page for each in ("Question", "Rude", "/images/", "Whisper")] == [1, 1, 1, 0]

    bob.delete(), stores.run_jobs(), age(89)

    assert "<b>@bob</b>: Rude" in admin.get(address).text
    assert act(admin, "dismiss", Report.objects.get()).status_code == 200
    age(2)
    assert not Report.objects.exists()


def test_the_last_superuser_cannot_be_removed_in_any_way(admin):
    root = User.objects.get(username="root")
    page = f"/admin/accounts/user/{root.pk}/"

    answers = [
        admin.post(f"{page}change/", {"username": "root", "is_staff": "on"}),
        admin.post(f"{page}change/", {"username": "root", "is_superuser": "on"}),
        admin.post(f"{page}delete/", {"post": "yes"}, follow=True),
        admin.post("/settings/delete", {"confirmation": "root"}),
    ]

    assert ["last superuser" in each.text for each in answers] == [True] * 4
    with pytest.raises(Refused, match="last superuser"):
        root.delete()
    make_user(is_staff=True, is_superuser=True)
    change(root, is_superuser=False)
    assert User.objects.present().filter(is_superuser=True).count() == 1
