"""Whole stories, in Chromium, on the real web server and workers."""

import pytest
from playwright.sync_api import expect

from accounts.models import User
from core.models import Outbox
from feeds.models import Post
from feeds.posts.services.publishing import publish
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts
from tests.support import stores
from tests.support.browser import PASSWORD, PHONE, forget_last_press, press, scroll_to
from tests.support.images import picture
from tests.support.people import Api, follow, make_moderator, make_user

FLAG = {"name": "flag.jpg", "mimeType": "image/jpeg", "buffer": picture()}


class Mouse:
    options = {}

    def __init__(self, page):
        self.page = page

    def use(self, control):
        control.click()

    def write(self, field, text):
        field.fill(text)

    def choose(self, field, label):
        field.select_option(label=label)

    def attach(self, field, file):
        field.set_input_files(file)


class NoScript(Mouse):
    options = {"java_script_enabled": False}


class Finger(Mouse):
    options = PHONE

    def use(self, control):
        control.tap()


class Keyboard(Mouse):
    def reach(self, control):
        expect(control).to_be_visible()
        element = control.element_handle()
        for _ in range(80):
            if element.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    def use(self, control):
        self.reach(control)
        control.press("Enter")

    def write(self, field, text):
        self.reach(field)
        self.page.keyboard.type(text)

    choose = write

    def attach(self, field, file):
        self.reach(field)
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Space")
        chooser.value.set_files(file)


@pytest.mark.parametrize("way", [Mouse, NoScript, Finger, Keyboard])
def test_from_signing_up_to_blocking(visit, mailbox, way):
    bo, stranger = make_user("bo"), make_user("stranger")
    publish(author_id=bo.id, text="Hello from bo")
    page = visit(**way.options)
    hand, field = way(page), page.get_by_label

    def use(role, name, within=page):
        control = within.get_by_role(role, name=name, exact=True).first
        forget_last_press(control)
        hand.use(control)

    def post(text):
        hand.write(field("New post"), text)
        use("button", "Post")
        expect(page.locator("article .text").first).to_have_text(text)

    page.goto("/")
    use("link", "Create an account")
    hand.write(field("Email"), "ann@example.com")
    hand.write(field("Username"), "ann")
    hand.write(field("Password", exact=True), PASSWORD)
    hand.write(field("Password (again)"), PASSWORD)
    use("button", "Sign Up")
    expect(page.get_by_role("heading", name="People to follow")).to_be_visible()
    use("button", "Follow")
    ann = User.objects.get(username="ann")
    stores.eventually(lambda: Api(ann).status(bo) == "following")
    use("link", "Continue to Home")
    expect(page.locator("article .text")).to_have_text("Hello from bo")
    expect(page.get_by_text("first open the link")).to_be_visible()

    stores.run_jobs()
    page.goto(mailbox.link_for("ann@example.com"))
    use("button", "Confirm")
    hand.attach(field("Add photos"), FLAG)
    if way is NoScript:
        use("button", "Describe the photos first")
    hand.write(field("Description"), "Red on blue")
    post("My flag")
    expect(page.get_by_alt_text("Red on blue")).to_be_visible()

    follow(bo, ann)
    hand.choose(field("Who can see it"), "Mutuals only")
    post("Between us")
    assert [
        "Between us" in Api(user).request("get", f"accounts/{ann.id}/statuses").text
        for user in (bo, stranger)
    ] == [True, False]
    use("link", "bo")
    expect(page.locator(".profile .badge")).to_have_text("Mutual")

    hand.use(field("Options for this account"))
    use("button", "Block")
    assert Api(ann).status(bo) == "mutual"
    use("button", "Block", within=page.get_by_role("alertdialog"))
    expect(page.locator(".profile .badge")).to_have_text("Blocked")
    expect(page.locator("#followers-count")).to_have_text("0")
    assert Api(bo).get(f"accounts/{ann.id}/statuses") == []


def test_an_import_from_its_preview_to_its_end(visit, start_celery, alice, bob, carol):
    dave, page = make_user("dave"), visit(alice)
    content = b"Account address,Show boosts\nbob,\ncarol@example.org,0\ndave@example.org,\nnobody,"
    page.goto("/settings")
    page.get_by_role("link", name="Import").click()
    page.get_by_label("A file").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )
    press(page, "Preview")
    expect(page.get_by_text("This file holds: Follows")).to_be_visible()
    assert Api(alice).counts(alice) == (0, 0)

    page.get_by_label("carol@example.org").check()
    press(page, "Follow these accounts")
    expect(page.get_by_text("2 of 4 rows")).to_be_visible()
    start_celery()

    expect(page.get_by_role("heading", name="The import has finished")).to_be_visible(
        timeout=60_000
    )
    expect(page.locator("thead + tbody tr")).to_contain_text(["not confirmed", "No account here"])
    assert [Api(alice).status(user) for user in (bob, carol, dave)] == [
        "following",
        "following",
        "none",
    ]


def run_action(page, label):
    page.locator("select[name=action]").select_option(label=label)
    press(page, "Go")


def test_a_report_leads_to_a_suspension_and_a_restoring(visit, alice, bob):
    follow(alice, bob)
    publish(author_id=bob.id, text="Buy my pills")
    reader, moderator = visit(alice), visit(make_moderator())

    reader.goto("/")
    reader.get_by_label("Options for this post").click()
    reader.get_by_role("link", name="Report").click()
    reader.get_by_label("Spam").check()
    press(reader, "Send report")
    expect(reader.get_by_text("The moderators have your report")).to_be_visible()

    moderator.goto("/admin/")
    moderator.locator(".figures a").first.click()
    expect(moderator.get_by_text("Buy my pills")).to_be_visible()
    moderator.locator(".action-select").check()
    run_action(moderator, "Suspend the accounts")
    moderator.get_by_label("Reason").fill("Spam")
    press(moderator, "Suspend")
    expect(moderator.get_by_text("0 reports")).to_be_visible()
    reader.reload()
    expect(reader.get_by_text("This account is suspended.")).to_be_visible()

    moderator.get_by_role("link", name="Closed").click()
    moderator.locator(".action-select").check()
    run_action(moderator, "Restore the accounts")
    press(moderator, "Restore")
    moderator.goto("/admin/admin/logentry/")
    expect(moderator.locator(".field-what")).to_contain_text(["Restored", "Closed", "Suspended"])
    reader.goto("/")
    expect(reader.locator("article .text")).to_have_text("Buy my pills")


@pytest.mark.long(80)
def test_five_hundred_spam_accounts_are_cleared_in_one_action(visit, start_celery, alice):
    load_edges(NamedEdge(f"spam{n}", "alice") for n in range(500))
    spammers = User.objects.filter(username__startswith="spam")
    store_posts(Post(author=user, text="Pills") for user in spammers)
    page = visit(make_moderator())

    page.goto("/admin/accounts/user/?q=spam*")
    page.locator("#action-toggle").check()
    page.get_by_text("Select all 500 accounts").click()
    run_action(page, "Clear as spam: suspend, and delete all posts")
    expect(page.get_by_text("And 470 more.")).to_be_visible()
    assert len(Api().get("timelines/public")) == 20
    press(page, "Suspend, and delete all their posts for good")

    expect(page.get_by_text("Accounts changed: 500.")).to_be_visible(timeout=30_000)
    assert Api(alice).get("timelines/public") == Api().lists(alice)[0] == []
    start_celery()
    stores.eventually(lambda: not Outbox.objects.filter(queue="default").exists(), seconds=240)
    assert (Post.objects.count(), Api().counts(alice)) == (0, (0, 0))


def test_a_feed_grows_on_scroll_and_back_returns_to_the_same_place(visit, alice, bob):
    follow(alice, bob)
    store_posts(Post(author=bob, text=f"Number {n}.") for n in range(70))
    page = visit(alice)
    page.goto("/")
    target = scroll_to(page, "Number 15.")
    press(target, "Like")
    expect(target.get_by_role("button", name="Like 1")).to_be_visible()
    top = target.bounding_box()["y"]

    target.get_by_role("link", name="bob").click()
    expect(page.locator(".profile .badge")).to_have_text("Following")
    follow(bob, alice)
    for _ in range(3):
        publish(author_id=bob.id, text="Newer")
    page.go_back()

    stores.eventually(
        lambda: target.count() and abs(target.bounding_box()["y"] - top) < 2, seconds=15
    )
    expect(page.locator("#bell .count")).to_have_text("1")
    page.go_forward()
    expect(page.locator(".profile .badge")).to_have_text("Mutual")


def test_a_row_on_a_further_page_changes_in_place_with_the_counts(visit, alice):
    load_edges(NamedEdge(f"fan{n}", "alice") for n in range(110))
    page = visit(alice)
    page.goto("/@alice/followers")
    page.keyboard.press("End")
    row = page.locator("main .person", has_text="@fan0 ")

    press(row, "Follow")

    expect(row.locator(".badge")).to_have_text("Mutual")
    expect(page.locator("#following-count")).to_have_text("1")
    expect(page.locator("main .person")).to_have_count(110)


def test_the_composer_counts_completes_previews_and_keeps_its_draft(visit, alice):
    make_user("mei", display_name="陈梅")
    page = visit(alice)
    page.goto("/")
    box, visibility = page.get_by_label("New post"), page.get_by_label("Who can see it")
    draft = f"👩‍👩‍👧 https://example.org/{'x' * 40} @mei "

    box.fill(draft.replace("mei ", "梅"))
    expect(page.get_by_role("option", name="@mei")).to_be_visible()
    box.press("Enter")
    visibility.select_option("mutuals")
    page.reload()
    expect(box).to_have_value(draft)
    expect(visibility).to_have_value("mutuals")
    expect(page.locator(".counter")).to_have_text("470")

    page.get_by_label("Add photos").set_input_files(FLAG)
    expect(page.locator(".preview img")).to_have_js_property("naturalWidth", 40)
    page.context.set_offline(True)
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("did not go through")
    page.context.set_offline(False)
    press(page, "Post")

    expect(page.locator("article .images img")).to_be_visible()
    page.reload()
    expect(box).to_have_value("")


def test_the_site_can_be_installed(visit):
    page = visit(**PHONE)
    page.goto("/")
    tools = page.context.new_cdp_session(page)

    manifest = tools.send("Page.getAppManifest")
    obstacles = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]

    assert (manifest["errors"], '"standalone"' in manifest["data"]) == ([], True)
    assert {each["errorId"] for each in obstacles} <= {"in-incognito"}
