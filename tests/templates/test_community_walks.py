"""A private site's first day, and a case of moderation, in Chromium with real servers."""

import re

import pytest
from playwright.sync_api import expect

from accounts.models import User
from tests.socialgraph.community.test_first_day import reachable
from tests.support import stores
from tests.support.browser import PASSWORD, PHONE, press
from tests.support.openid_provider import CLIENT, PERSON, openid_provider
from tests.support.people import Api, follow, make_user


def path_of(link):
    return re.sub("^https?://[^/]+", "", link)


def sign_in(page, name):
    page.get_by_label("Login").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    press(page, "Sign In")


@pytest.mark.long(50)
def test_an_organiser_brings_a_club_onto_a_private_site(visit, site, mailbox, start_celery):
    root = make_user("root", display_name="Ada", is_staff=True, is_superuser=True)
    coach = make_user("coach")
    posts = [Api(user).publish(f"Number {n}") for n, user in enumerate([root, coach] * 10)]
    start_celery()
    organiser = visit(root)

    organiser.goto("/admin/site/siteprofile/")
    organiser.get_by_label("Name").fill("Bee Club")
    organiser.get_by_label("Access").select_option(label="members only")
    organiser.get_by_label("Sign-up").select_option(label="by invitation")
    organiser.get_by_label("Newcomers follow").fill("@coach")
    press(organiser, "Save")
    organiser.goto("/admin/site/announcement/add/")
    organiser.get_by_label("Text").fill("We meet on Friday.")
    press(organiser, "Save")
    rows = "".join(f"{n};Bée;Number {n};member{n}@club.example\r\n" for n in range(300))
    sheet = f"\ufeffMembers, 2026;;;\r\nNo.;First name;Last name;E-mail\r\n{rows};;;\r\n"
    organiser.goto("/invitations")
    organiser.get_by_role("link", name="Invite by email").click()
    organiser.get_by_label("A spreadsheet").set_input_files(
        {"name": "club.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    )
    press(organiser, "Preview")
    expect(organiser.get_by_role("heading", name="300 people to invite")).to_be_visible()
    press(organiser, "Send the invitations")
    expect(organiser.get_by_text("Still to be sent: 0.")).to_be_visible(timeout=120_000)
    assert len({each["To"] for each in mailbox.messages}) == len(mailbox.messages) == 300

    member = visit(**PHONE)
    member.goto(path_of(mailbox.link_for("member299@club.example")))
    expect(member.get_by_role("heading", name="Ada invites you to Bee Club")).to_be_visible()
    member.get_by_role("link", name="Create an account").click()
    member.get_by_label("Username").fill("bee")
    member.get_by_label("Password", exact=True).fill(PASSWORD)
    member.get_by_label("Password (again)").fill(PASSWORD)
    press(member, "Sign Up")
    member.get_by_role("link", name="Continue to Home").click()
    expect(member.locator("article")).to_have_count(20)
    expect(member.get_by_text("We meet on Friday.")).to_be_visible()
    member.get_by_label("New post").fill("Hello"), press(member, "Post")
    expect(member.locator("article .name").first).to_have_text("Bée Number 299")
    organiser.reload()
    expect(organiser.locator(".invitation .badge").first).to_have_text("Joined")

    with openid_provider(f"{site}/accounts/oidc/club/login/callback/") as issuer:
        organiser.goto("/admin/socialaccount/socialapp/add/")
        given = {"Name": "Club ID", "Short name": "club", "Issuer's address": issuer}
        given |= {"Client id": CLIENT["client_id"], "Client secret": CLIENT["client_secret"]}
        for label, value in given.items():
            organiser.get_by_label(f"{label}:", exact=True).fill(value)
        organiser.get_by_label("Everyone whom it signs in may join").check()
        press(organiser, "Save")
        expect(organiser.get_by_text("/accounts/oidc/club/login/callback/")).to_be_visible()

        for is_new in (True, False):  # The second time with no script.
            kim = visit(also=issuer, java_script_enabled=is_new)
            kim.goto(f"/@coach/{posts[1]}")
            kim.get_by_role("button", name="Continue with Club ID").click()
            for name, value in PERSON.items():
                kim.locator(f"[name={name}]").fill(value)
            kim.get_by_role("button", name="Enter").click()
            if is_new:
                press(kim, "Sign Up")
            expect(kim.locator(".focus .text")).to_have_text("Number 1")
    user = User.objects.get(username="kim")
    assert (user.display_name, user.must_confirm_email) == ("Kim Lee", False)


def test_a_report_a_removal_an_appeal_and_a_restoring_each_reach_whom_they_concern(
    visit, mailbox, start_celery
):
    stores.manage("site_settings", "rules=No selling")
    ann, bo = reachable("ann"), reachable("bo", password=PASSWORD)
    root = reachable("root", is_staff=True, is_superuser=True)
    follow(ann, bo), Api(bo).publish("Buy my honey")
    start_celery()
    reader, author, moderator = visit(ann), visit(bo, **PHONE), visit(root)

    def mailed(name, words):
        def letters():
            return [f"{m['Subject']} {m.get_content()}" for m in mailbox.to(f"{name}@example.com")]

        stores.eventually(lambda: any(words in each for each in letters()), seconds=30)

    def follow_bell(page, words):
        page.goto("/notifications")
        page.get_by_role("link", name=words).click()

    def decide(action, confirmation, reason):
        press(moderator, action)
        moderator.get_by_label("Reason").fill(reason)
        press(moderator, confirmation)

    def appeal_and_grant(text, answer):
        author.get_by_text("Appeal", exact=True).click()
        author.get_by_label("Why should it be taken back?").fill(text)
        press(author, "Send appeal")
        expect(author.get_by_text("It is waiting for an answer.")).to_be_visible()
        follow_bell(moderator, "An appeal is waiting")
        moderator.locator("#result_list tbody a").first.click()
        decide("Grant the appeal", "Take these back", answer)
        mailed("bo", answer)

    reader.goto("/")
    reader.get_by_label("Options for this post").click()
    reader.get_by_role("link", name="Report").click()
    reader.get_by_label("It breaks the site's rules").check()
    reader.get_by_label("No selling").check()
    press(reader, "Send report")
    mailed("root", "A report is waiting")

    follow_bell(moderator, "A report is waiting")
    moderator.get_by_role("link", name="@bo").click()
    decide("Remove the reported posts", "Remove these posts", "Not here, please.")
    mailed("ann", "Your report is handled"), mailed("bo", "Rule: No selling")
    follow_bell(reader, "Your report is handled")
    expect(reader.get_by_text("Handled", exact=True)).to_be_visible()
    follow_bell(author, "a decision about your account")
    expect(author.locator(".decision")).to_contain_text(
        re.compile("Posts removed.*Buy my honey.*No selling.*Not here, please.", re.S)
    )

    appeal_and_grant("It was free.", "You are right.")
    mailed("root", "An appeal is waiting")
    follow_bell(author, "a decision about your account")
    expect(author.get_by_text("Taken back", exact=True)).to_be_visible()

    moderator.goto("/@bo")
    moderator.get_by_label("Options for this account").click()
    moderator.get_by_role("link", name="Warn or suspend").click()
    moderator.get_by_label("Reason").fill("Selling again.")
    press(moderator, "Suspend account")
    mailed("bo", "Selling again.")
    author.goto("/accounts/login/"), sign_in(author, "bo")
    expect(author.get_by_role("heading", name="Your account is suspended")).to_be_visible()

    appeal_and_grant("That was my brother.", "Welcome back.")
    mailed("bo", "Account restored")
    author.goto("/accounts/login/")
    if author.get_by_label("Login").count():
        sign_in(author, "bo")
    follow_bell(author, "a decision about your account")
    expect(author.locator(".decision").first).to_contain_text("Account restored")
    reader.goto("/")
    expect(reader.locator("article .text")).to_have_text("Buy my honey")
