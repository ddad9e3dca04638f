"""In Chromium, with and without JavaScript: messages, and all that a post can hold."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from feeds.conversations.services import send
from feeds.models import Post, ScheduledPost
from socialgraph.embedded.supervisor import WORKERS
from tests.support import stores
from tests.support.browser import PHONE, confirm, forget_last_press, press
from tests.support.clips import clip
from tests.support.images import picture
from tests.support.people import Api, block, follow

either_way = pytest.mark.parametrize("has_script", [True, False], ids=["script", "no script"])
LONG = {"timeout": 60_000}


def choose(within, name):
    if not within.locator(".menu[open]").count():
        within.get_by_label("Options for this").click()
    forget_last_press(within)
    within.locator(".menu").get_by_text(name, exact=True).click()


@either_way
def test_a_request_becomes_a_chat_and_then_a_group(visit, alice, bob, carol, has_script):
    hers, his = (visit(user, java_script_enabled=has_script, **PHONE) for user in (alice, bob))
    hers.goto("/@bob")
    hers.get_by_role("link", name="Send a message").click()
    expect(hers.get_by_text("not end-to-end encrypted")).to_be_visible()
    expect(hers.get_by_label("Who can see it")).to_have_count(0)
    hers.get_by_label("Your message").fill("Are you there?")
    hers.get_by_label("Add photos").set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": picture()}
    )
    press(hers, "Send message")
    expect(hers.locator(".message.own img")).to_be_visible(**LONG)

    his.goto("/messages")
    expect(his.locator("#messages")).to_have_text("Messages")
    his.get_by_role("link", name="Requests 1").click()
    his.get_by_role("link", name="Are you there?").click()
    press(his, "Accept")
    expect(his.get_by_text("This is a request")).to_be_hidden()
    his.get_by_label("Your message").fill("I am")
    press(his, "Send message")
    expect(his.locator(".message")).to_have_count(2)

    if not has_script:
        hers.reload()
    expect(hers.locator(".message").last).to_contain_text("I am")
    hers.get_by_label("Options for this conversation").click()
    hers.get_by_label("Add people").fill("@carol")
    press(hers, "Add")
    expect(hers.locator("#audience")).to_have_text("Only to @bob, @carol")
    expect(hers.locator(".message")).to_have_count(0)

    choose(his.locator(".message.own"), "Delete for everyone")
    press(his.get_by_role("alertdialog"), "Delete for everyone")
    expect(his.locator(".message")).to_have_count(1)


def test_the_badge_the_list_and_a_chat_are_live(visit, alice, bob):
    follow(alice, bob)
    page = visit(alice)
    with page.expect_response("**/live/changes"):
        page.goto("/messages")

    first = send(author_id=bob.id, to=[alice.id], text="One")
    expect(page.locator("#messages")).to_have_text("Messages 1")
    page.get_by_role("link", name="One").click()
    page.get_by_label("Your message").fill("Half a thou")
    send(author_id=bob.id, to=[alice.id], text="Two")
    Api(bob).request("delete", f"statuses/{first}")

    expect(page.locator(".message .text")).to_have_text(["Two"])
    expect(page.locator(".places .count")).to_have_text(["", ""])
    page.get_by_label("Your message").press("Enter")
    expect(page.locator(".message .text")).to_have_text(["Two", "Half a thou"])
    page.get_by_label("Options for this conversation").click()
    confirm(page, "Delete conversation")
    expect(page.get_by_text("No messages yet")).to_be_visible()


def test_typing_goes_on_while_a_message_is_on_its_way_and_one_that_fails_comes_back(
    visit, alice, bob
):
    page, held = visit(alice), []
    page.goto(f"/messages/{bob.id}")
    page.route("**/send", lambda route: held.append(route), times=1)
    box = page.get_by_label("Your message")

    box.press_sequentially("sorry\nnot today\nor tomorrow")
    expect(page.locator(".sending p")).to_have_text(["sorry", "not today"])
    held[0].continue_()

    expect(page.locator(".message .text")).to_have_text(["sorry", "not today"])
    expect(box).to_have_value("or tomorrow")
    block(bob, alice)
    box.press_sequentially("\nwell")
    expect(page.get_by_role("alert")).to_contain_text("a block")
    page.reload()
    expect(box).to_have_value(re.compile("or tomorrow.*well", re.DOTALL))


def test_a_message_stays_unread_while_the_end_of_its_chat_is_out_of_sight(visit, alice, bob):
    follow(alice, bob)
    for number in range(25):
        send(author_id=bob.id, to=[alice.id], text=f"Number {number}")
    page = visit(alice)
    with page.expect_response("**/live/changes"):
        page.goto(f"/messages/{bob.id}")
    page.evaluate("scrollTo(0, 0)")

    send(author_id=bob.id, to=[alice.id], text="Unseen")

    expect(page.locator("#messages")).to_have_text("Messages 1")
    assert page.evaluate("scrollY") == 0
    press(page, "Latest messages")
    expect(page.locator("#messages")).to_have_text("Messages")


@either_way
def test_a_poll_is_asked_voted_in_quoted_pinned_edited_and_muted(visit, alice, bob, has_script):
    hers, his = (visit(user, java_script_enabled=has_script) for user in (alice, bob))
    hers.goto("/")
    hers.get_by_label("New post").fill("Which day?")
    hers.get_by_text("Poll", exact=True).click()
    for place, day in enumerate(["Friday", "Saturday", "Sunday"]):
        hers.get_by_label("An option").nth(place).fill(day)
    expect(hers.get_by_label("An option").locator("visible=true")).to_have_count(4)
    hers.get_by_text("More options").click()
    hers.get_by_label("Who may reply").select_option("followers")
    if has_script:
        hers.reload()  # The draft keeps it all.
    press(hers, "Post")
    own = hers.locator("article", has_text="Which day?").first
    expect(own).to_contain_text("0 people have voted")

    his.goto(address := Post.objects.get().get_absolute_url())
    expect(his.get_by_text("Only its author's followers can reply")).to_be_visible()
    his.get_by_label("Sunday").check()
    press(his, "Vote")
    expect(his.locator(".poll li").last).to_contain_text("Your vote")
    his.get_by_role("link", name="Quote").click()
    his.get_by_label("New post").fill("Come and vote")
    press(his, "Post")
    expect(his.locator("article blockquote")).to_contain_text("100%")

    choose(own, "Pin to your profile")
    expect(hers.get_by_text("at the top of your profile")).to_be_visible()
    choose(own, "Mute this conversation")
    expect(hers.get_by_text("Nothing in it will notify you")).to_be_visible()
    hers.goto("/@alice")
    choose(hers.locator(".pinned"), "Edit post")
    hers.get_by_label("Text").fill("Which day, then?")
    press(hers, "Save")
    expect(hers.locator(".focus")).to_contain_text("1 person has voted")
    hers.get_by_role("link", name="edited").click()
    expect(hers.locator("article .text")).to_have_text(["Which day, then?", "Which day?"])
    hers.goto(address)
    choose(hers.locator(".focus"), "Quotes")
    hers.get_by_label("Options for this post").click()
    confirm(hers, "Take my post out")
    expect(hers.locator("article")).to_have_count(0)
    his.reload()
    expect(his.get_by_text("has taken it out")).to_be_visible()


@pytest.mark.long(30)
def test_a_clip_a_card_and_a_scheduled_post_come_by_the_workers(
    visit, alice, start_celery, other_site
):
    start_celery(beat=True, queues=WORKERS[::2], SOCIALGRAPH_OPEN_NETWORKS="127.0.0.1/32")
    soon = timezone.now() + timedelta(days=1)

    for has_script in (True, False):
        page = visit(alice, java_script_enabled=has_script)
        box = page.get_by_label("New post")
        page.goto("/")
        box.fill(f"Later {has_script} {other_site.url}/article")
        page.get_by_text("More options").click()
        page.get_by_label("Send later").fill(f"{soon:%Y-%m-%dT%H:%M}")
        press(page, "Schedule" if has_script else "Post")
        expect(page.locator(".scheduled")).to_contain_text(f"Later {has_script}")
        ScheduledPost.objects.update(due_at=timezone.now())

        page.goto("/")
        page.get_by_label("Add photos").set_input_files(
            {"name": "a.mov", "mimeType": "video/quicktime", "buffer": clip()}
        )
        box.fill(f"Clip {has_script}")
        press(page, "Post")
        expect(
            page.locator("article", has_text=f"Clip {has_script}").locator("video")
        ).to_be_visible(**LONG)

        stores.eventually(
            Post.objects.filter(text__contains=f"Later {has_script}", card__isnull=False).exists
        )
        page.reload()
        expect(
            page.locator("article", has_text=f"Later {has_script}").get_by_role("link", name="Bees")
        ).to_be_visible()
