import pytest
from playwright.sync_api import expect

from accounts.models import User
from tests.support import stores
from tests.support.browser import PASSWORD, confirm, press
from tests.support.images import picture
from tests.support.people import follow, make_user


@pytest.mark.parametrize("javascript", [True, False])
def test_following_posting_and_unfollowing(visit, javascript):
    ann, bo = (
        visit(make_user(name, password=PASSWORD), java_script_enabled=javascript)
        for name in ("ann", "bo")
    )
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
    ann.get_by_label("New post").fill("A draft")
    ann.get_by_label("Options for this post").click()
    confirm(ann, "Delete post")
    expect(ann.locator("article")).to_have_count(0)
    if javascript:
        expect(ann.get_by_label("New post")).to_have_value("A draft")
        press(ann, "Post")
        expect(ann.locator("article .text")).to_have_text("A draft")


def test_a_button_that_cannot_reach_the_site_says_so(visit, bob):
    page = visit(make_user("ann"))
    page.goto("/@bob")
    page.context.set_offline(True)

    press(page, "Follow")

    expect(page.get_by_role("alert")).to_contain_text("did not go through")


def test_an_image_that_is_too_large_to_send_says_so(visit, tmp_path):
    page = visit(make_user("ann"))
    page.goto("/")
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(200 * 2**20)

    page.get_by_label("Add photos").set_input_files(tmp_path / "huge.jpg")

    expect(page.get_by_role("alert")).to_contain_text("it is too large")


def test_the_api_viewer_lists_the_routes(visit):
    page = visit()
    page.goto("/api/docs/")

    expect(page.locator("[data-path]").first).to_be_visible()
    home = page.locator('[data-path="/api/v1/timelines/home"]')
    # It draws only the routes that are near the screen.
    stores.eventually(lambda: page.mouse.wheel(0, 300) or home.count())


@pytest.mark.parametrize("javascript", [True, False])
def test_requests_mutes_blocks_tidying_and_leaving(visit, javascript):
    ann, bo = (
        visit(make_user(name, password=PASSWORD), java_script_enabled=javascript)
        for name in ("ann", "bo")
    )

    ann.goto("/settings/privacy")
    ann.get_by_label("Approve new followers").check()
    press(ann, "Save")
    bo.goto("/@ann")
    press(bo, "Ask to follow")
    expect(bo.locator(".profile .badge")).to_have_text(["Locked", "Requested"])
    ann.goto("/")
    ann.get_by_role("link", name="1 account asks to follow you.").click()
    press(ann, "Approve")
    expect(ann.get_by_text("Approved" if javascript else "Nobody is waiting")).to_be_visible()

    ann.goto("/@bo")
    ann.get_by_label("Options for this account").click()
    ann.get_by_label("How long to mute").select_option(label="For an hour")
    press(ann, "Mute")
    expect(ann.locator(".profile .badge")).to_contain_text(["Follows you", "Muted for 1\xa0hour"])
    ann.get_by_label("Options for this account").click()
    confirm(ann, "Block")
    expect(ann.locator("#following-count")).to_have_text("0")
    ann.goto("/blocks")
    press(ann, "Unblock")
    expect(
        ann.get_by_text("Block" if javascript else "You block nobody.", exact=True)
    ).to_be_visible()

    for name in ("cara", "carl", "dee"):
        follow(User.objects.get(username="ann"), make_user(name))
    ann.goto("/@ann/following")
    ann.get_by_label("Search this list").fill("car")
    press(ann, "Apply")
    expect(ann.locator("#list-size")).to_have_text("2 accounts")
    for label in ["Select all on this page"] if javascript else ["Select cara", "Select carl"]:
        ann.get_by_label(label).check()
    confirm(ann, "Unfollow selected", "Unfollow")
    expect(ann.locator("#following-count")).to_have_text("1")

    ann.goto("/settings/delete")
    ann.get_by_label("Your password").fill(PASSWORD)
    press(ann, "Delete my account")
    expect(ann.get_by_text("Your account is deleted.")).to_be_visible()
    assert bo.goto("/@ann").status == 404


@pytest.mark.parametrize("javascript", [True, False])
def test_images_replies_likes_reposts_edits_lists_and_notifications(visit, javascript):
    ann, bo = (
        visit(make_user(name, password=PASSWORD), java_script_enabled=javascript)
        for name in ("ann", "bo")
    )
    ann.goto("/")
    ann.get_by_label("New post").fill("A flag #flags")
    ann.get_by_label("Add photos").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": picture()}
    )
    if not javascript:
        press(ann, "Describe the photos first")
    ann.get_by_label("Description").fill("Red on blue")
    press(ann, "Post")
    expect(ann.get_by_alt_text("Red on blue")).to_be_visible()

    bo.goto("/tags/flags")
    for name in ("Like", "Repost"):
        press(bo, name)
        expect(bo.get_by_role("button", name=f"{name} 1")).to_have_attribute("aria-pressed", "true")
    bo.get_by_role("link", name="Reply", exact=True).click()
    bo.get_by_label("Your reply").fill("@ann Fine")
    press(bo, "Send reply")
    expect(bo.locator("article .text")).to_have_text(["A flag #flags", "@ann Fine"])

    ann.reload()
    ann.get_by_role("link", name="Notifications 3").click()
    expect(ann.locator(".told")).to_contain_text(["replied", "reposted", "liked"])
    stores.eventually(lambda: ann.reload() and ann.locator("#bell .count").is_hidden())
    ann.goto("/@ann")
    ann.get_by_label("Options for this post").click()
    ann.get_by_role("link", name="Edit post").click()
    ann.get_by_label("Description").fill("A corner")
    press(ann, "Save")
    expect(ann.get_by_alt_text("A corner")).to_be_visible()

    bo.goto("/@ann")
    press(bo, "Follow")
    expect(bo.locator("#followers-count")).to_have_text("1")
    bo.get_by_label("Options for this account").click()
    bo.get_by_role("link", name="Add to a list").click()
    bo.get_by_label("Title of a new list").fill("Flags")
    press(bo, "Make list")
    press(bo, "Add")
    expect(bo.get_by_role("button", name="Remove")).to_be_visible()
    bo.get_by_role("link", name="Flags").click()
    expect(bo.locator("article .text")).to_have_text("A flag #flags")
