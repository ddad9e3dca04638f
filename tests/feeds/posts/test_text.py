# ruff: noqa: RUF001  # Other scripts' letters and punctuation are the subject here.


import pytest
from django.apps import apps
from django.db.migrations.loader import MigrationLoader
from playwright.sync_api import expect

from feeds.models import Hashtag, Post
from tests.pure.test_text import LINKS, Parsed, unmarked
from tests.support.people import Api, change, signed_in


@pytest.mark.parametrize(
    "written", ["👩‍👩‍👧‍👦" * 500, "x" * 476 + " https://example.org/" + "y" * 900]
)
def test_an_emoji_counts_as_one_and_a_link_as_23(alice, written):
    api = Api(alice)

    assert api.publish(written)
    assert api.refusal("post", "statuses", {"status": f"z{written}"})[0] == 422


def test_a_mention_keeps_its_account_through_a_change_of_name(alice, bob, carol):
    post = Api(alice).publish("Hi @BOB and @nobody")
    change(bob, username="robert")
    change(carol, username="bob")

    status = Api().get(f"statuses/{post}")

    url = "http://testserver/@robert"
    assert status["mentions"] == [
        {"id": str(bob.id), "username": "robert", "acct": "robert", "url": url}
    ]
    assert (Parsed(status["content"]).links, Parsed(status["content"]).text) == (
        [url],
        "Hi @robert and @nobody",
    )


def test_a_full_address_on_this_site_is_a_mention(alice, bob, settings):
    settings.SOCIALGRAPH_URL = "http://social.example:8000"
    settings.ALLOWED_HOSTS = ["testserver", "social.example"]

    status = Api(alice).post("statuses", status="@bob@social.example:8000, @bob@else.example")

    assert Parsed(status["content"]).text == "@bob, @bob@else.example"
    assert [each["type"] for each in Api(bob).get("notifications")] == ["mention"]


def test_an_upgrade_reads_stored_posts_hashtags_again_and_not_their_mentions(alice, bob):
    api = Api(alice)
    public, unlisted = (api.publish("#col #bus", visibility=v) for v in ("public", "unlisted"))
    Post.objects.update(text="#col·lecció #bus @bob")
    migrations = MigrationLoader(None).disk_migrations
    [migration] = [each for (_, name), each in migrations.items() if "reread_hashtags" in name]

    migration.operations[0].code(apps, None)

    rows = Hashtag.objects.order_by("name").values_list("name", "post_id")
    assert list(rows) == [("bus", public), ("col·lecció", public)]
    assert api.walk("timelines/tag/col·lecció") == [public]
    assert [Post.objects.get(pk=id).mentions for id in (public, unlisted)] == [{}, {}]


def test_a_first_line_keeps_its_indent(alice, admin):
    api, browser = Api(alice), signed_in(alice)

    def source(post):
        return api.get(f"statuses/{post}/source")["text"]

    post = api.publish(" \n\n  if a:\n    b \n")
    assert source(post) == "  if a:\n    b"
    api.request("put", f"statuses/{post}", {"status": "\u3000春"})
    assert api.get(f"statuses/{post}")["content"] == "<p>\u3000春</p>"
    version = browser.get(f"/posts/{post}/edit").context["draft"].version
    browser.post(f"/posts/{post}/edit", {"status": "\r\n\tc", "version": version})
    assert source(post) == "\tc"
    assert ">\n\tc</textarea>" in browser.get(f"/posts/{post}/edit").text
    admin.post(f"/admin/feeds/post/{post}/change/", {"text": "  c"})
    assert source(post) == "  c"
    browser.post("/compose", {"status": "   d"})
    assert source(api.walk("timelines/home")[0]) == "   d"
    assert api.refusal("post", "statuses", {"status": " \n "})[0] == 422


def test_a_language_is_given_by_its_tag(alice):
    api = Api(alice)

    for tag in ("es-419", "zh-Hant-TW", "EN-gb", "de-CH-1996-u-co-phonebk", "x-elvish", "i-navajo"):
        assert api.post("statuses", status="Hola", language=tag)["language"] == tag
    for tag in ("english", "en_GB", "en-", "en-a", "e", "en\nx", "ſv", "en" + "-fonipa" * 20):
        status, error = api.refusal("post", "statuses", {"status": "Hola", "language": tag})
        assert (status, error.partition(":")[0]) == (422, "language"), tag


def test_the_composer_counts_as_the_server_does_and_shows_an_indent(visit, alice):
    api, page = Api(alice), visit(alice)
    api.publish("   Indented")
    page.goto("/")
    assert page.locator("article .text").inner_text().startswith("   Indented")
    page.get_by_text("Content warning").click()
    warning = " e\u0301  https://example.org/a/long/way/round "
    page.get_by_label("Content warning", exact=True).fill(warning)

    for line in [*LINKS, "\n \n  🇨🇭🇩🇪👩‍👩‍👧‍👦 \n\n한", "a" + "\u0301" * 5_000]:
        written = unmarked(line) + " " + "x" * 500 + "\n"
        page.get_by_label("New post").fill(written)

        _, error = api.refusal("post", "statuses", {"status": written, "spoiler_text": warning})
        expect(page.locator(".counter")).to_have_text(str(500 - int(error.split()[-1][:-1])))
