import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from accounts.profiles.services import update_profile
from core.db import sql
from feeds.models import Post
from socialgraph.community.models import SiteProfile
from socialgraph.moderation import reports
from socialgraph.moderation.models import Report
from tests.support import stores
from tests.support.images import picture
from tests.support.people import Api, follow, make_moderator, make_user, restore, signed_in

SUSPENDS = {"suspends": "", "reason": "Unkind"}


def act(client, action, *rows):
    options = rows[0]._meta
    data = {"action": action, "_selected_action": [row.pk for row in rows], "confirmed": "yes"}
    data["reason"] = "Unkind"
    return client.post(f"/admin/{options.app_label}/{options.model_name}/", data, follow=True)


def logged():
    return list(LogEntry.objects.order_by("pk").values_list("object_repr", "change_message"))


def test_a_report_keeps_its_posts_text_and_the_rules_that_it_names(alice, bob):
    SiteProfile(pk=1, rules="Be kind\n\nNo pills").save()
    post = Api(bob).publish("Pills")

    answer = Api(alice).post("reports", account_id=bob.id, status_ids=[post], rule_ids=[2])
    Api(bob).request("put", f"statuses/{post}", {"status": "Kittens"})

    report = Report.objects.get()
    assert (answer["category"], report.rules, report.post_texts) == (
        "violation",
        ["No pills"],
        ["Pills"],
    )


def test_a_report_that_makes_no_sense_is_refused(alice, bob, monkeypatch):
    api = Api(alice)
    bodies = [
        {"account_id": alice.id},
        {"account_id": 0},
        {"account_id": bob.id, "status_ids": [api.publish()]},
        {"account_id": bob.id, "rule_ids": [1]},
        {"account_id": bob.id, "comment": "x" * 1_001},
    ]
    assert [api.refusal("post", "reports", body)[0] for body in bodies] == [422, 404, 404, 422, 422]

    monkeypatch.setattr(reports, "DAILY_REPORTS", 1)
    api.post("reports", account_id=bob.id)
    assert api.refusal("post", "reports", {"account_id": bob.id})[0] == 429


def test_reported_posts_are_deleted_and_it_is_logged(alice, bob):
    bad, good = (Api(bob).publish() for _ in range(2))
    Api(alice).post("reports", account_id=bob.id, status_ids=[bad])

    act(signed_in(make_moderator()), "delete_posts", Report.objects.get())

    assert Api().walk(f"accounts/{bob.id}/statuses") == [good]
    assert logged() == [
        ("A post by @bob", "Removed."),
        ("A report on @bob", "Closed: its posts were removed."),
    ]
    stores.assert_reconciled()


def test_what_is_posted_after_being_cleared_and_restored_stays(bob, monkeypatch):
    monkeypatch.setattr("core.outbox.jobs.MOST_INLINE_JOBS", 0)
    Api(bob).publish("Before")
    act(signed_in(make_moderator()), "clear_spam", bob)
    restore(bob)
    Api(bob).publish("After")

    stores.run_jobs()

    assert Post.objects.get().text == "After"


def test_a_suspension_from_a_page_or_the_api_is_logged_too(bob):
    moderator = make_moderator()

    signed_in(moderator).post(f"/people/{bob.id}/moderate", SUSPENDS)
    Api(moderator, scopes="admin:write").post(f"admin/accounts/{bob.id}/unsuspend")

    assert logged() == [("bob", "Suspended."), ("bob", "Restored.")]


def test_a_moderator_cannot_touch_staff_or_rise(bob):
    moderator = make_moderator()
    client = signed_in(moderator)

    refusal = act(client, "clear_spam", bob, make_user(is_staff=True)).text

    assert ("Only a superuser" in refusal, User.objects.present().count()) == (True, 3)
    rise = {"username": "moderator", "is_superuser": "on"}
    assert client.post(f"/admin/accounts/user/{moderator.pk}/change/", rise).status_code == 403
    closed = ("feeds/post", "core/outbox", "site/siteprofile", "auth/group")
    assert {client.get(f"/admin/{path}/", follow=True).status_code for path in closed} == {403}


def test_an_accounts_profile_fields_are_shown_and_can_be_removed(admin, alice):
    update_profile(account_id=alice.id, profile_fields=[["Buy", "<it>"]])
    page = f"/admin/accounts/user/{alice.id}/change/"
    assert "Buy: &lt;it&gt;" in admin.get(page).text

    admin.post(page, {"username": "alice", "no_profile_fields": "on"})

    assert Api().get(f"accounts/{alice.id}")["fields"] == []


def test_an_accounts_page_shows_a_difference_and_repairs_it(admin, alice, bob):
    follow(bob, alice)
    Api().lists(alice)
    sql.execute("UPDATE user_stat SET follower_count = 7 WHERE user_id = %s", [alice.id])
    page = f"/admin/accounts/user/{alice.id}/"
    assert (
        '<td>1</td><td>7</td><td>1</td><td>1</td><td><strong class="differs">'
        in admin.get(f"{page}change/").text
    )

    repaired = admin.post(f"{page}repair/", follow=True).text

    assert ("Differences repaired: " in repaired, "differs" in repaired) == (True, False)
    stores.assert_reconciled()


def test_the_sites_name_logo_and_rules_show_at_once(admin, client):
    client.get("/")
    page = admin.get("/admin/site/siteprofile/").url

    admin.post(
        page,
        {
            "name": "Bees",
            "sign_up": "open",
            "access": "public",
            "post_length": 500,
            "rules": "Be kind",
            "terms": "Ours",
            "new_logo": SimpleUploadedFile("a", picture()),
        },
    )

    assert all(text in client.get("/about").text for text in ("· Bees", "Be kind", "Ours"))
    assert (
        client.get(client.get("/manifest.json").json()["icons"][0]["src"])["Content-Type"]
        == "image/jpeg"
    )


def test_the_dashboard_shows_growth_and_the_state_of_the_work(admin, alice):
    stores.manage("reconcile")
    Api(alice).publish()
    sql.execute("UPDATE outbox SET created_at = now() - interval '90 seconds'")

    page = admin.get("/admin/")

    figures = page.context["dashboard"]
    assert (
        figures.accounts,
        figures.new_accounts.marks[-1].value,
        figures.new_posts.marks[-1].value,
    ) == (2, 2, 1)
    assert [(q.queue.label, q.depth, q.lag_seconds >= 90) for q in figures.queues if q.depth] == [
        ("fan-out", 1, True)
    ]
    assert 0 < figures.hit_percentage < 100
    assert "Accounts checked: 2. Differences: 0." in page.text


@pytest.mark.faults
def test_the_admin_opens_without_the_cache(admin, alice):
    with stores.cache_refusing():
        assert "Down" in admin.get("/admin/").text
        assert admin.get(f"/admin/accounts/user/{alice.id}/change/").status_code == 200


def test_a_moderator_neither_sees_nor_closes_a_report_about_staff(alice, admin):
    moderator = make_moderator()
    Api(alice).post("reports", account_id=moderator.id, comment="Unfair")

    page = act(signed_in(moderator), "dismiss", Report.objects.get())

    assert ("Unfair" in page.text, Report.objects.get().closed_at) == (False, None)
    assert "Unfair" in admin.get("/admin/site/report/").text


def test_suspending_from_a_profile_closes_reports_and_the_log_outlives_it(admin, alice, bob):
    moderator = make_moderator()
    Api(alice).post("reports", account_id=bob.id)

    signed_in(moderator).post(f"/people/{bob.id}/moderate", SUSPENDS)

    assert Report.objects.get().closed_at
    Api(moderator).post("accounts/delete", confirmation="moderator")
    stores.run_jobs()
    assert not User.objects.filter(username="moderator").exists()
    assert all(
        each in admin.get("/admin/site/pastlogentry/").text for each in ("moderator", "Suspended.")
    )


@pytest.mark.parametrize("verb", ["suspend", "restore"])
def test_only_an_answer_ends_an_applicants_wait(admin, verb):
    applicant = make_user(state="pending")

    act(admin, verb, applicant)
    admin.post(f"/people/{applicant.id}/restore")
    admin.post(f"/people/{applicant.id}/moderate", SUSPENDS)

    assert User.objects.get(pk=applicant.id).state == "pending"
