"""Open pages change by themselves. `bin/bench live` times them."""

import json

import pytest
from playwright.sync_api import expect

from feeds.posts.services.editing import edit
from feeds.posts.services.publishing import publish
from socialgraph.push.models import PushSubscription
from tests.support import stores
from tests.support.browser import PHONE, press, scroll_to
from tests.support.people import Api, befriend, block, follow, make_user, suspend, unfollow
from tests.support.push_service import Device

# Below the time between polls, so that only a stream can meet it.
SOON = {"timeout": 7_000}
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def open_live(page, path):
    """And wait until its stream is open, and it has caught up."""
    with page.expect_response("**/live/changes"):
        page.goto(path)
    page.evaluate("window.isSamePage = true")
    return page


def top_of(row):
    return row.evaluate("row => Math.round(row.getBoundingClientRect().top)")


def test_a_profile_and_a_list_lose_mutual_as_the_other_unfollows(visit, alice, bob):
    befriend(alice, bob)
    theirs = open_live(visit(alice), "/@bob")
    profile = open_live(visit(bob), "/@alice")
    followers = open_live(profile.context.new_page(), "/@bob/following")
    expect(profile.locator(".profile .badges")).to_have_text("Mutual")

    press(theirs, "Unfollow")

    expect(profile.locator(".profile .badges")).to_have_text("Following", **SOON)
    expect(profile.locator("#following-count")).to_have_text("0")
    expect(followers.locator(".person .badges")).to_have_text("Following", **SOON)
    expect(followers.locator("#followers-count")).to_have_text("0")
    follow(make_user(), alice)
    expect(profile.locator("#followers-count")).to_have_text("2", **SOON)
    unfollow(bob, alice)
    expect(profile.locator(".profile .controls")).to_have_text("Follow", **SOON)
    assert profile.evaluate("isSamePage")


@pytest.mark.parametrize("path", ["/", "/public", "/tags/tag", "/mutuals"])
def test_a_feed_counts_its_new_posts_and_shows_them_when_asked(visit, alice, bob, path):
    befriend(alice, bob)
    page = open_live(visit(alice), path)

    ids = [publish(author_id=bob.id, text=f"News {n} #tag") for n in range(3)]
    publish(author_id=alice.id, text="My own #tag")
    expect(page.locator("#new-posts")).to_have_text("3 new posts", **SOON)
    Api(bob).request("delete", f"statuses/{ids[0]}")
    page.get_by_role("link", name="2 new posts").click(**SOON)

    expect(page.locator("article")).to_have_count(3)


def test_posts_change_and_go_and_the_bell_rings_and_nothing_moves(visit, alice, bob):
    befriend(alice, bob)
    Api(alice).post("notifications/clear")
    secret = publish(author_id=bob.id, text="For mutuals", visibility="mutuals")
    ids = [publish(author_id=bob.id, text=f"Post {n}.\n\nMore") for n in range(15)]
    page = open_live(visit(alice, **PHONE), "/")
    reading = scroll_to(page, "Post 5.")
    top, bell = top_of(reading), page.locator("[data-part=bell]")

    edit(author_id=bob.id, post_id=ids[13], text="Longer\n" * 20)
    Api(bob).request("delete", f"statuses/{ids[14]}")
    Api(bob).request("delete", f"statuses/{ids[6]}")
    mention = publish(author_id=bob.id, text="@alice Look")

    expect(page.locator(f"#post-{ids[13]} .text")).to_contain_text("Longer", **SOON)
    expect(page.locator(".deleted")).to_have_count(2)
    expect(bell).to_have_text("1")
    assert top_of(reading) == top
    Api(bob).request("delete", f"statuses/{mention}")
    expect(bell).to_have_text("", **SOON)
    unfollow(bob, alice)
    expect(page.locator(f"#post-{secret}")).to_have_count(0, **SOON)
    assert (top_of(reading), page.evaluate("isSamePage")) == (top, True)


def test_replies_join_an_open_thread_once_and_leave_a_draft_alone(visit, alice, bob, carol):
    above = publish(author_id=bob.id, text="Above")
    post = publish(author_id=bob.id, text="Question", parent_id=above)
    page = open_live(visit(alice), f"/@bob/{post}")
    page.locator("textarea").fill("Half a thought")

    publish(author_id=carol.id, text="Beside", parent_id=above)
    publish(author_id=carol.id, text="Hidden", parent_id=post, visibility="private")
    first = publish(author_id=carol.id, text="First", parent_id=post)
    publish(author_id=bob.id, text="Second", parent_id=first)

    expect(page.locator("#posts .text")).to_have_text(["First", "Second"], **SOON)
    expect(page.locator("textarea")).to_have_value("Half a thought")
    press(page, "Send reply")
    expect(page.locator("#posts .text")).to_have_count(3)
    publish(author_id=bob.id, text="Last", parent_id=post)
    expect(page.locator("#posts .text")).to_have_text(
        ["Half a thought", "First", "Second", "Last"], **SOON
    )


def test_an_answer_joins_its_branch_but_not_under_the_readers_eyes(visit, alice, bob):
    post = publish(author_id=bob.id, text="Question")
    first, _ = (publish(author_id=bob.id, text=text, parent_id=post) for text in ("A", "B"))
    page = open_live(visit(alice, viewport={"width": 1280, "height": 1200}), f"/@bob/{post}")
    texts = page.locator("#posts .text")

    answer = publish(author_id=bob.id, text="To A", parent_id=first)
    expect(page.get_by_role("button", name="Show new replies")).to_be_visible(**SOON)
    expect(texts).to_have_text(["A", "B"])
    press(page, "Show new replies")

    expect(texts).to_have_text(["A", "To A", "B"], **SOON)
    expect(page.locator(f"#post-{answer}")).to_contain_class("depth-1")
    expect(page.locator("#held-replies")).to_be_hidden()


def test_a_draft_stays_put_as_its_post_is_edited_and_deleted(visit, alice, bob):
    post = publish(author_id=bob.id, text="Question")
    for _ in range(8):
        publish(author_id=bob.id, text="A reply", parent_id=post)
    page = open_live(visit(alice, **PHONE), f"/@bob/{post}")
    (box := page.locator("textarea")).fill("Half a thought")
    top = top_of(box)

    edit(author_id=bob.id, post_id=post, text="Longer\n" * 6)
    expect(page.locator(".focus .text")).to_contain_text("Longer", **SOON)
    assert abs(top_of(box) - top) <= 1
    Api(bob).request("delete", f"statuses/{post}")
    expect(page.locator(".deleted")).to_be_visible(**SOON)

    expect(box).to_be_visible()
    assert abs(top_of(box) - top) <= 1


def test_posts_come_back_after_a_block_and_lists_offer_what_is_new(visit, alice, bob):
    publish(author_id=bob.id, text="Hello")
    page = open_live(visit(alice), "/@bob")
    paths = {
        "/notifications": "Show new notifications",
        "/@alice/followers": "This list has changed",
    }
    lists = {name: open_live(page.context.new_page(), path) for path, name in paths.items()}

    block(bob, alice)
    expect(page.locator("article")).to_have_count(0, **SOON)
    Api(bob).act("unblock", alice)
    expect(page.locator("article .text")).to_have_text("Hello", **SOON)
    follow(bob, alice)

    for name, tab in lists.items():
        tab.get_by_role("link", name=name).click(**SOON)
        expect(tab.locator("main .rows .name")).to_have_text("bob")


def test_a_thread_goes_on_past_any_number_of_replies_that_its_reader_cannot_see(visit, alice, bob):
    post = publish(author_id=bob.id, text="Question")
    page = open_live(visit(alice), f"/@bob/{post}")

    for _ in range(101):
        publish(author_id=bob.id, text="Hidden", parent_id=post, visibility="private")
    publish(author_id=bob.id, text="Shown", parent_id=post)

    expect(page.locator("#posts .text")).to_have_text(["Shown"], **SOON)


def test_a_suspended_account_leaves_an_open_page_and_a_sign_out_stops_it(visit, alice, bob):
    befriend(alice, bob)
    publish(author_id=bob.id, text="Spam")
    page = open_live(visit(alice), "/@bob")

    suspend(bob)

    expect(page.locator("article")).to_have_count(0, **SOON)
    expect(page.locator(".profile .badges")).to_have_text("")
    other = page.context.new_page()
    other.goto("/accounts/logout/")
    press(other.locator("main"), "Sign Out")
    expect(page.get_by_role("alert")).to_contain_text("You have signed out", timeout=15_000)


def test_ten_tabs_are_all_live_and_a_hidden_one_rests_and_catches_up(visit, alice, bob):
    first = visit(alice)
    with first.expect_websocket() as opened:
        open_live(first, "/settings")
    tabs = [open_live(first.context.new_page(), "/settings") for _ in range(9)]
    with opened.value.expect_event("close"):
        first.evaluate(HIDE, True)

    follow(bob, alice)

    for tab in tabs:
        expect(tab.locator("[data-part=bell]")).to_have_text("1", **SOON)
    expect(first.locator("[data-part=bell]")).to_have_text("")
    first.evaluate(HIDE, False)
    expect(first.locator("[data-part=bell]")).to_have_text("1", **SOON)


def test_a_page_polls_where_no_stream_passes(visit, alice, bob):
    page = visit(alice)
    page.clock.install()
    page.route_web_socket("**/live", lambda socket: socket.close())
    page.goto("/@bob")
    follow(bob, alice)

    page.clock.run_for(11_000)

    expect(page.locator(".profile .badges")).to_have_text("Follows you")


def test_a_page_catches_up_once_its_stream_is_back(visit, alice, bob):
    page = open_live(visit(alice), "/@bob")

    stores.cut_subscribers()
    follow(bob, alice)

    expect(page.locator(".profile .badges")).to_have_text("Follows you", **SOON)
    unfollow(bob, alice)
    expect(page.locator(".profile .badges")).to_have_text("", **SOON)


# The browser's own push service is on the internet, so the test gives it an address.
SUBSCRIBE = """
    PushManager.prototype.subscribe = async () => ({toJSON: () => (%s)});
    PushManager.prototype.getSubscription = async () => null;
    Notification.requestPermission = async () => (window.wasAsked = window.answer);
"""


def test_push_is_offered_only_once_asked_for_and_can_be_turned_off(visit, alice):
    page, device = visit(alice), Device("https://push.example/1")
    page.add_init_script(SUBSCRIBE % json.dumps(device.subscription))
    page.goto("/settings/push")
    page.get_by_label("Likes").check()
    page.get_by_label("New followers").uncheck()
    assert page.evaluate("'wasAsked' in window") is False

    page.evaluate("answer = 'denied'")
    press(page, "Turn on")
    expect(page.get_by_role("alert")).to_contain_text("blocks notifications")
    page.evaluate("answer = 'granted'")
    press(page, "Turn on")

    expect(page.locator("main")).to_contain_text("They are on")
    expect(page.get_by_label("Likes")).to_be_checked()
    stored = PushSubscription.objects.get()
    assert (stored.endpoint, stored.is_standard) == (device.endpoint, True)
    assert ("favourite" in stored.kinds, "follow" in stored.kinds) == (True, False)
    assert page.evaluate("async () => (await navigator.serviceWorker.ready).active.scriptURL")
    press(page, "Turn off")
    expect(page.locator("main")).to_contain_text("They are off")
    assert not PushSubscription.objects.exists()
