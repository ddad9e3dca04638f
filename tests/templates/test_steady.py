"""In Chromium: a press acts on what was seen and moves nothing else, and nothing typed is lost."""

import pytest
from playwright.sync_api import expect

from accounts.models import User
from feeds.models import Post
from feeds.posts.services.publishing import publish
from feeds.posts.view_counts import flush_views
from follows.models import Dismissal, Follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts
from tests.support import stores
from tests.support.browser import PASSWORD, PHONE, confirm, cut_off, double_click, press, scroll_to
from tests.support.people import Api, follow, make_user, make_users, unfollow


def followers_of(user):
    return set(Follow.objects.filter(followee=user).values_list("follower__username", flat=True))


def ticked(page):
    return page.locator("[form=selection]:checked").evaluate_all("all => all.map(e => e.ariaLabel)")


def test_ticks_stay_with_their_people_through_back_and_another_button(visit, alice):
    for name in ("ann", "bo", "cy"):
        follow(make_user(name), alice)
    page = visit(alice)
    page.goto("/@alice/followers")
    page.get_by_label("Select bo").check()
    page.locator("main").get_by_role("link", name="ann", exact=True).click()
    follow(make_user("newcomer"), alice)

    page.go_back()

    expect(page.get_by_label("Select newcomer")).to_be_visible()
    expect(page.get_by_label("Select bo")).to_be_checked()
    press(page.locator("main .person", has_text="@cy"), "Follow")
    expect(page.locator("#following-count")).to_have_text("1")
    assert ticked(page) == ["Select bo"]
    press(page, "Remove selected")
    expect(page.get_by_role("alertdialog")).to_contain_text("Remove @bo from your followers?")
    press(page, "Cancel")
    assert (len(followers_of(alice)), ticked(page)) == (4, ["Select bo"])
    confirm(page, "Remove selected", "Remove")
    expect(page.locator("#followers-count")).to_have_text("3")
    assert (followers_of(alice), ticked(page)) == ({"ann", "cy", "newcomer"}, [])


def test_select_all_takes_every_row_that_has_loaded(visit, alice):
    load_edges(NamedEdge(f"fan{n}", "alice") for n in range(130))
    page = visit(alice)
    page.goto("/@alice/followers")
    page.keyboard.press("End")
    expect(page.locator("main .person")).to_have_count(130)
    page.get_by_label("Select all on this page").check()

    press(page, "Remove selected")
    expect(page.get_by_role("alertdialog")).to_contain_text("@fan100 and 100 more from your")
    press(page.get_by_role("alertdialog"), "Remove")

    expect(page.get_by_text("You removed 130 followers.")).to_be_visible(timeout=20_000)
    assert followers_of(alice) == set()


def test_a_double_click_touches_one_person_and_a_dismissal_can_be_undone(visit, locked):
    askers = make_users(3)
    for asker in askers:
        follow(asker, locked)
    page = visit(locked)

    page.goto("/requests")
    double_click(page, page.get_by_role("button", name="Approve").first)
    expect(page.locator("main .person .controls")).to_have_text(
        ["Approved", *["ApproveReject"] * 2]
    )
    assert followers_of(locked) == {askers[-1].username}

    for asker in askers:
        publish(author_id=asker.id, text="Hello")
    page.goto("/explore")
    double_click(page, page.get_by_role("button", name="Dismiss").first)
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    assert Dismissal.objects.count() == 1
    press(page, "Undo")
    stores.eventually(lambda: not Dismissal.objects.exists())


def test_a_stale_profile_changes_no_follow_that_has_ended(visit, alice, bob):
    follow(alice, bob)
    page = cut_off(visit(alice))
    page.goto("/@bob")
    unfollow(alice, bob)

    page.get_by_label("Options for this account").click()
    press(page, "Hide reposts")

    expect(page.get_by_role("alert")).to_have_text("You no longer follow this account.")
    expect(page.get_by_role("button", name="Follow", exact=True).first).to_be_visible()
    assert Api(alice).status(bob) == "none"


def test_posting_and_bookmarking_on_a_scrolled_page_move_nothing(visit, alice, bob):
    follow(alice, bob)
    store_posts(Post(author=bob, text=f"Number {n}.") for n in range(45))
    page = visit(alice)
    page.goto("/")
    row = scroll_to(page, "Number 10.")
    top = row.bounding_box()["y"]

    press(row, "Bookmark")
    expect(row.get_by_role("button", name="Bookmark")).to_have_attribute("aria-pressed", "true")
    assert row.bounding_box()["y"] == top

    page.get_by_label("New post").fill("Mine")
    top = page.get_by_label("New post").bounding_box()["y"]
    press(page, "Post")
    expect(page.locator("article .text").first).to_have_text("Mine")
    expect(page.locator("article")).to_have_count(46)
    assert page.get_by_label("New post").bounding_box()["y"] == top

    page.goto("/bookmarks")
    press(page, "Bookmark")
    expect(page.get_by_role("button", name="Bookmark")).to_have_attribute("aria-pressed", "false")


def test_after_a_lost_answer_a_correction_or_a_reload_leaves_one_post(visit, alice):
    page = visit(alice)
    page.goto("/")
    box = page.get_by_label("New post")

    def post_and_lose_the_answer(text):
        page.route("**/compose", lambda route: (route.fetch(), route.abort()), times=1)
        box.fill(text)
        press(page, "Post")
        expect(page.get_by_role("alert")).to_contain_text("did not go through")

    def stored():
        return list(Post.objects.order_by("pk").values_list("text", "visibility"))

    post_and_lose_the_answer("See you at five")
    box.fill("See you at six")
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("already posted: “See you at five”")
    press(page, "Replace it with this")
    expect(page.locator("article .text")).to_have_text(["See you at six"])
    assert stored() == [("See you at six", "public")]

    post_and_lose_the_answer("Second")
    page.reload()
    expect(box).to_have_value("Second")
    press(page, "Post")
    expect(box).to_have_value("")
    expect(page.locator("article")).to_have_count(2)

    post_and_lose_the_answer("Third")
    page.get_by_label("Who can see it").select_option("mutuals")
    press(page, "Post")
    press(page, "Replace it with this")
    expect(box).to_have_value("")
    assert stored()[1:] == [("Second", "public"), ("Third", "mutuals")]

    post_and_lose_the_answer("Fourth")
    box.fill("Fifth"), press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("“Fourth”")
    page.route("**/compose", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Post this as well")
    box.fill("Fifth, mended"), press(page, "Post")
    press(page, "Replace it with this")
    expect(box).to_have_value("")
    assert [text for text, _ in stored()[3:]] == ["Fourth", "Fifth, mended"]


def test_the_box_takes_no_typing_while_its_post_is_on_the_way(visit, alice):
    page, held = visit(alice), []
    page.goto("/")
    page.route("**/compose", lambda route: held.append(route), times=1)
    page.get_by_label("New post").fill("Hello")

    press(page, "Post")

    expect(page.get_by_label("New post")).not_to_be_editable()
    stores.eventually(lambda: page.title() and held)
    held[0].abort()
    expect(page.get_by_label("New post")).to_be_editable()


def test_a_block_covers_the_profiles_posts_and_its_end_offers_them(visit, alice, bob):
    publish(author_id=bob.id, text="Hello")
    page = visit(alice)
    page.goto("/@bob")

    page.get_by_label("Options for this account").click()
    confirm(page, "Block")
    expect(page.get_by_text("A block hides these posts.")).to_be_visible()
    expect(page.locator("article")).to_be_hidden()
    press(page, "Unblock")
    page.get_by_role("link", name="Show the posts").click()

    expect(page.locator("article")).to_be_visible()


def test_with_no_script_a_like_leads_back_to_its_row(visit, alice, bob):
    store_posts(Post(author=bob, text=f"Number {n}.") for n in range(20))
    page = visit(alice, java_script_enabled=False)
    page.goto("/public")
    row = page.locator("article", has_text="Number 5.")

    row.get_by_role("button", name="Like").click()

    expect(row.get_by_role("button", name="Like 1")).to_be_in_viewport()


@pytest.mark.parametrize("javascript", [True, False])
def test_back_counts_no_post_again(visit, alice, bob, javascript):
    follow(alice, bob)
    store_posts(Post(author=bob, text=f"Number {n}.") for n in range(30))
    page = visit(alice, java_script_enabled=javascript)

    def views():
        flush_views()
        return list(Post.objects.order_by("-pk").values_list("view_count", flat=True))

    with page.expect_response("**/seen*"):
        page.goto("/")
    first = views()
    page.get_by_role("link", name="About and rules").dispatch_event("click")
    expect(page.get_by_role("heading", name="Rules")).to_be_visible()
    page.go_back()
    page.wait_for_timeout(1_500)

    assert views() == first
    # A script counts only what was on screen.
    assert (first[0], first[19], first[20]) == (1, not javascript, 0)


def test_a_second_device_resumes_at_the_post_that_was_last_on_screen(visit, alice, bob):
    follow(alice, bob)
    api = Api(alice)

    def write(numbers):
        store_posts(Post(author=bob, text=f"Number {n}.") for n in numbers)

    def marker():
        found = api.get("markers", timeline="home")
        return found and Post.objects.get(pk=found["home"]["last_read_id"]).text

    def stop_at(page, text):
        row = scroll_to(page, text, block="start")
        with page.expect_response(
            lambda r: f"place={row.get_attribute('id')[5:]}" in (r.request.post_data or "")
        ):
            page.mouse.wheel(0, 70)

    def resumed_at():
        page = visit(alice, **PHONE)
        page.goto("/")
        page.get_by_role("link", name="Resume where you stopped").click()
        expect(page.locator("#stopped")).to_be_in_viewport()
        return page, page.locator("#stopped + article .text")

    write(range(50))
    laptop = visit(alice)
    laptop.goto("/")
    stop_at(laptop, "Number 22.")
    assert marker() == "Number 22."
    expect(resumed_at()[1]).to_have_text("Number 22.")

    # Reading down from the top leaves unseen posts below, which the marker must not pass.
    write(range(50, 90))
    laptop.goto("/about"), laptop.goto("/")
    stop_at(laptop, "Number 80.")
    phone, post = resumed_at()
    expect(post).to_have_text("Number 80.")
    assert marker() == "Number 22."

    phone.goto(f"/?max_id={Post.objects.get(text='Number 22.').pk + 1}")
    phone.get_by_role("link", name="Show newer").click()
    expect(phone.get_by_text("Number 42.")).to_be_attached()
    expect(phone.get_by_text("Number 22.")).to_be_in_viewport()


def test_ones_own_new_post_is_not_taken_for_the_reading_place(visit, alice, bob):
    follow(alice, bob)
    store_posts(Post(author=bob, text=f"Number {n}.") for n in range(20))
    page = visit(alice)
    page.goto("/")
    unseen = publish(author_id=bob.id, text="Unseen")
    page.get_by_label("New post").fill("Mine")
    press(page, "Post")
    expect(page.locator("article .text").first).to_have_text("Mine")

    with page.expect_response(lambda r: "place=" in (r.request.post_data or "")):
        page.mouse.wheel(0, 30)
        page.wait_for_timeout(1_500)

    assert int(Api(alice).get("markers", timeline="home")["home"]["last_read_id"]) < unseen


def test_someone_in_the_side_card_is_also_in_a_lists_next_page(visit, alice, bob):
    first = make_user("first")
    follow(alice, bob), follow(bob, first), follow(first, alice)
    load_edges(NamedEdge(f"fan{n}", "alice") for n in range(60))
    page = visit(alice, viewport={"width": 1440, "height": 600})
    page.goto("/@alice/followers")
    expect(page.locator(".side .person", has_text="@first")).to_be_visible()

    page.keyboard.press("End")

    expect(page.locator("main .rows > .person")).to_have_count(61)


@pytest.mark.parametrize("count", [15, 45])
def test_notifications_stay_unread_until_they_are_seen(visit, alice, bob, count):
    for number in range(count):
        publish(author_id=bob.id, text=f"@alice Number {number}.")
    page, api = visit(alice), Api(alice)

    page.goto("/notifications", wait_until="networkidle")
    assert api.get("notifications/unread_count") == {"count": count}
    scroll_to(page, "Number 10.")
    page.wait_for_timeout(1_500)
    assert api.get("notifications/unread_count") == {"count": count}
    scroll_to(page, "Number 0.")

    expect(page.locator("#bell .count")).to_be_hidden()
    assert api.get("notifications/unread_count") == {"count": 0}


def test_a_double_click_on_sign_up_makes_one_account_and_signs_in(visit):
    page = visit()
    page.goto("/accounts/signup/")
    page.get_by_label("Email").fill("ann@example.com")
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password (again)").fill(PASSWORD)

    double_click(page, page.get_by_role("button", name="Sign Up", exact=True))

    expect(page.get_by_role("heading", name="Welcome, ann")).to_be_visible()
    assert User.objects.count() == 1


def test_a_menu_stays_clear_of_the_phones_tab_bar(visit, alice, bob):
    follow(alice, bob)
    store_posts(Post(author=bob, text="Hello") for _ in range(8))
    page = visit(alice, **PHONE)

    for path, label in [("/", "Options for this post"), ("/@bob", "Options for this account")]:
        page.goto(path)
        button = page.get_by_label(label).last
        button.evaluate("button => button.scrollIntoView({block: 'end'})")
        button.tap()

        def is_clear():
            menu, bar = (page.locator(s).bounding_box() for s in (".menu[open] > div", ".places"))
            return menu["y"] >= 0 and menu["y"] + menu["height"] <= bar["y"]

        stores.eventually(is_clear, seconds=3)
