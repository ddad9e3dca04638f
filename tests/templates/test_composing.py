"""In Chromium: the composer's images, the viewer, threads, and how steadily home loads."""

import base64
import re

from playwright.sync_api import expect

from feeds.models import Image, Post
from feeds.posts.services.publishing import publish
from tests.support import stores
from tests.support.browser import PHONE, press
from tests.support.images import picture, upload
from tests.support.people import Api, follow, make_users

GIVE_FILE = """(box, [how, content]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], "a.jpg"));
    const options = {bubbles: true, cancelable: true};
    box.dispatchEvent(how === "paste" ? new ClipboardEvent(how, {...options, clipboardData: data})
        : new DragEvent(how, {...options, dataTransfer: data}));
}"""
LAYOUT_SHIFT = """() => new Promise((done) => {
    new PerformanceObserver((list) => done(list.getEntries().reduce((sum, e) => sum + e.value, 0)))
        .observe({type: "layout-shift", buffered: true});
    setTimeout(() => done(0), 300);
})"""


def test_images_are_pasted_dropped_described_kept_in_a_draft_and_edited(visit, alice):
    page = visit(alice)
    page.goto("/")
    box, descriptions = page.get_by_label("New post"), page.get_by_label("Description")

    for how in ("paste", "drop"):
        box.evaluate(GIVE_FILE, [how, base64.b64encode(picture()).decode()])
    page.get_by_label("Add photos").set_input_files(
        {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"words"}
    )
    expect(page.get_by_role("alert")).to_contain_text("notes.jpg: That file is not", timeout=20_000)
    expect(descriptions).to_have_count(2)
    descriptions.nth(0).fill("First"), descriptions.nth(1).fill("Second")
    expect(page.locator("#audience")).to_contain_text("Anyone can read it", use_inner_text=True)
    page.get_by_label("Who can see it").select_option("mutuals")
    expect(page.get_by_text("Only followers whom you follow back")).to_be_visible()
    box.fill("x" * 501)
    press(page, "Post")
    expect(page.get_by_role("alert")).to_contain_text("this has 501")

    page.reload()
    expect(descriptions.nth(1)).to_have_value("Second")
    box.fill("Two flags")
    press(page, "Post")
    expect(page.locator("article .images img")).to_have_count(2)
    expect(descriptions).to_have_count(0)

    page.get_by_label("Options for this post").click()
    page.get_by_role("link", name="Edit post").click()
    press(page, "Remove this image"), press(page, "Undo")
    expect(descriptions.first).to_have_value("First")
    press(page, "Remove this image")
    descriptions.fill("The one left")
    press(page, "Save")
    expect(page.locator("article .images img")).to_have_attribute("alt", "The one left")
    assert (Post.objects.get().visibility, Image.objects.count()) == ("mutuals", 2)


def test_the_viewer_goes_by_keys_and_swipes_and_an_image_is_blurred_while_it_loads(visit, alice):
    api = Api(alice)
    api.publish(media_ids=[upload(api, description=name).json()["id"] for name in ("One", "Two")])
    page, held = visit(alice, **PHONE), []
    page.route("**/media/preview/*", lambda route: held.append(route), times=2)
    page.goto("/", wait_until="domcontentloaded")
    image, caption = page.get_by_alt_text("One"), page.locator("#viewer figcaption")

    expect(image).to_have_css("background-image", re.compile("data:image/png"))
    size = image.bounding_box()
    stores.eventually(lambda: page.title() and len(held) == 2)
    for route in held:
        route.continue_()
    expect(image).to_have_js_property("naturalWidth", 40)
    assert image.bounding_box() == size

    image.tap()
    expect(caption).to_have_text("1 / 2 One")
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("2 / 2 Two")
    tools = page.context.new_cdp_session(page)
    for kind, points in [("Start", [80]), ("Move", [200]), ("Move", [300]), ("End", [])]:
        touches = [{"x": x, "y": 300} for x in points]
        tools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect(caption).to_have_text("1 / 2 One")
    page.evaluate("history.back()")
    expect(caption).to_be_hidden()
    expect(page.get_by_label("New post")).to_be_attached()


def test_a_tap_opens_a_post_in_view_and_reply_puts_the_cursor_in_the_box(visit, alice, bob):
    parent = None
    for number in range(12):
        parent = publish(author_id=bob.id, text=f"Part {number}.", parent_id=parent)
    page = visit(alice, **PHONE)
    page.goto("/@bob")

    page.get_by_text("Part 11.").tap()
    expect(page.locator(".focus")).to_be_in_viewport()
    expect(page.get_by_text("Part 0.")).not_to_be_in_viewport()

    page.go_back()
    page.get_by_role("link", name="Reply", exact=True).first.tap()
    expect(page.get_by_label("Your reply")).to_be_focused()
    page.keyboard.type("Yes")
    press(page, "Send reply")
    expect(page.locator("#posts .text")).to_have_text("@bob Yes")
    expect(page.locator(".focus").get_by_role("link", name="Reply 1")).to_be_visible()


def test_homes_first_load_is_light_and_does_not_shift(visit, alice):
    authors = make_users(24)
    for author in authors[:20]:
        follow(alice, author), follow(author, authors[-1])
        publish(author_id=author.id, text="Hello")
    api = Api(authors[0])
    api.publish(media_ids=[upload(api).json()["id"]])

    for options in ({"viewport": {"width": 1440, "height": 900}}, PHONE):
        page = visit(alice, **options)
        page.goto("/", wait_until="networkidle")

        sizes = page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)")
        shift = page.evaluate(LAYOUT_SHIFT)
        assert 20_000 < sum(sizes) < 150_000
        assert shift < 0.05
