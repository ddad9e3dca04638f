import pytest
from playwright.sync_api import expect

from accounts.models import User
from tests.support.browser import PASSWORD, press, sign_up
from tests.support.people import follow, make_user


@pytest.mark.parametrize("javascript", [True, False])
def test_a_newcomers_story(site, start_celery, browser, javascript):
    start_celery()
    ann, bo = (
        sign_up(browser, site, name, java_script_enabled=javascript) for name in ("ann", "bo")
    )
    errors = []
    ann.on("pageerror", errors.append)
    ann_badge, bo_badge = (page.locator(".profile .badge") for page in (ann, bo))

    ann.goto("/@bo")
    press(ann, "Follow")
    expect(ann_badge).to_have_text("Following")
    expect(ann.locator("#followers-count")).to_have_text("1")

    bo.goto("/@ann")
    expect(bo_badge).to_have_text("Follows you")
    press(bo, "Follow")
    expect(bo_badge).to_have_text("Mutual")
    ann.reload()
    expect(ann_badge).to_have_text("Mutual")

    ann.goto("/")
    ann.get_by_label("New post").fill("Hello, <b>world</b>")
    press(ann, "Post")
    expect(ann.locator("article .text")).to_have_text("Hello, <b>world</b>")
    expect(ann.get_by_label("New post")).to_have_value("")
    bo.goto("/")
    expect(bo.locator("article .text")).to_have_text("Hello, <b>world</b>")

    bo.goto("/@ann")
    press(bo, "Unfollow")
    expect(bo_badge).to_have_text("Follows you")
    expect(bo.locator("#followers-count")).to_have_text("0")
    ann.goto("/@bo")
    expect(ann_badge).to_have_text("Following")
    bo.goto("/")
    expect(bo.locator("article")).to_have_count(0)

    ann.goto("/")
    ann.get_by_label("Options for this post").click()
    press(ann, "Delete post")
    expect(ann.locator("article")).to_have_count(0)
    assert errors == []


def test_a_button_that_cannot_reach_the_site_says_so(site, browser, bob):
    page = sign_up(browser, site, "ann")
    page.goto("/@bob")
    page.context.set_offline(True)

    press(page, "Follow")

    expect(page.get_by_role("alert")).to_contain_text("did not go through")


def test_the_api_viewer_lists_the_routes(site, browser):
    page = browser.new_page()
    page.goto(f"{site}/api/docs/")

    expect(page.locator('[data-path="/api/v1/timelines/home"]')).to_be_visible()


@pytest.mark.parametrize("javascript", [True, False])
def test_requests_mutes_blocks_tidying_and_leaving(site, browser, javascript):
    ann, bo = (
        sign_up(browser, site, name, java_script_enabled=javascript) for name in ("ann", "bo")
    )
    ann.on("dialog", lambda dialog: dialog.accept())

    def choose(option):
        ann.get_by_label("Options for this account").click()
        press(ann, option)

    ann.goto("/settings/profile")
    ann.get_by_label("Approve new followers").check()
    press(ann, "Save")
    bo.goto("/@ann")
    press(bo, "Ask to follow")
    expect(bo.locator(".profile .badge")).to_have_text(["Locked", "Requested"])
    ann.goto("/")
    ann.get_by_role("link", name="1 account asks to follow you.").click()
    press(ann, "Approve")
    expect(ann.get_by_text("Nobody is waiting")).to_be_visible()

    ann.goto("/@bo")
    choose("Mute for a week")
    expect(ann.locator(".profile .badge")).to_contain_text(["Follows you", "Muted for 6"])
    choose("Block")
    expect(ann.locator("#following-count")).to_have_text("0")
    ann.goto("/blocks")
    press(ann, "Unblock")
    expect(ann.get_by_text("You block nobody")).to_be_visible()

    for name in ("cara", "carl", "dee"):
        follow(User.objects.get(username="ann"), make_user(name))
    ann.goto("/@ann/following")
    ann.get_by_label("Search this list").fill("car")
    press(ann, "Apply")
    expect(ann.locator("#list-size")).to_have_text("2 accounts")
    for label in ["Select all on this page"] if javascript else ["Select cara", "Select carl"]:
        ann.get_by_label(label).check()
    press(ann, "Unfollow selected")
    expect(ann.locator("#following-count")).to_have_text("1")

    ann.goto("/settings/delete")
    ann.get_by_label("Your password").fill(PASSWORD)
    press(ann, "Delete my account")
    expect(ann.get_by_text("Your account is deleted.")).to_be_visible()
    assert bo.goto("/@ann").status == 404
