from ipaddress import ip_network

import pytest

from feeds.cards import pages
from feeds.models import Image
from tests.support import stores
from tests.support.costs import assert_same, at_sizes, measured
from tests.support.people import Api, follow, make_user, signed_in
from tests.support.web_pages import flood, trickle


@pytest.fixture(autouse=True)
def _loopback_counts_as_public(settings):
    settings.SOCIALGRAPH_OPEN_NETWORKS = [ip_network("127.0.0.1/32")]


def card_of(api, text, **options):
    post = api.publish(text, **options)
    stores.run_jobs(with_cards=True)
    return api.get(f"statuses/{post}")["card"]


def test_a_card_has_the_pages_tags_and_its_image_from_here(other_site, alice):
    api = Api(alice)

    card = card_of(api, f"Read {other_site.url}/article, and {other_site.url}/other")

    assert (card["title"], card["description"]) == ("Bees & <wasps>", "How to tell")
    assert (card["url"], card["width"]) == (f"{other_site.url}/article", 400)
    assert card["image"].startswith("http://testserver/media/")
    assert Api().client.get(card["image"])["Content-Type"] == "image/jpeg"
    assert "Bees &amp; &lt;wasps&gt;" in signed_in(alice).get("/").text
    assert other_site.asked == ["/article", "/a.jpg"]


def test_a_card_goes_by_its_posts_link_and_audience(other_site, alice):
    api, link = Api(alice), f"{other_site.url}/article"
    image = card_of(api, link, visibility="private")["image"]
    [path] = (f"statuses/{id}" for id in api.walk("timelines/home"))
    assert [Api().client.get(a).status_code for a in (image, image.split("?")[0])] == [200, 404]

    assert api.request("put", path, {"status": f"Still {link}"}).json()["card"]["image"] == image
    assert api.request("put", path, {"status": "No link"}).json()["card"] is None

    assert not Image.objects.exists()


def test_nothing_is_fetched_for_a_message_or_past_the_guard_or_once_cards_are_off(
    other_site, alice, settings
):
    api, link = Api(alice), f"{other_site.url}/article"
    assert card_of(api, link)
    other_site.asked.clear()

    assert card_of(api, link, visibility="direct") is None
    settings.SOCIALGRAPH_OPEN_NETWORKS, opened = [], settings.SOCIALGRAPH_OPEN_NETWORKS
    assert card_of(api, link) is None
    settings.SOCIALGRAPH_OPEN_NETWORKS = opened
    stores.manage("site_settings", "link_cards=off")
    assert card_of(api, link) is None

    assert other_site.asked == []
    assert [each["card"] for each in api.get("timelines/home")] == [None] * 3


JAPANESE = "<title>蜜蜂の話</title>".encode("shift_jis")


@pytest.mark.parametrize(
    ("body", "headers", "title"),
    [
        (JAPANESE, {"Content-Type": "text/html; charset=Shift_JIS"}, "蜜蜂の話"),
        (b'<meta charset="shift_jis">' + JAPANESE, {}, "蜜蜂の話"),
        (b"<title>A\0\x07 b</title>", {"Content-Type": "text/html; charset=none"}, "A� b"),
        (b"<title>" + b"x" * 999 + b"</title>", {}, "x" * 199 + "…"),
        (flood, {}, "Huge"),
        (trickle, {}, None),
        (b"<title>A</title>", {"Content-Type": "application/pdf"}, None),
        (b"<p>No title", {}, None),
        (b"", {"Location": "/page"}, None),
        (b"", {"Location": "file:///etc/passwd"}, None),
        (b"", {"Location": "http://127.0.0.2:1/"}, None),
        (b"", {"Location": "http://[/"}, None),
        (b'<title>A</title><meta property="og:image" content="/article">', {}, "A"),
        (b'<title>A</title><meta property="og:image" content="http://[">', {}, "A"),
        (b'<title>A</title><meta property="og:image" content="/broken">', {}, "A"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else str(value)[:20],
)
def test_no_page_does_harm(other_site, alice, monkeypatch, body, headers, title):
    monkeypatch.setattr(pages, "SECONDS", 0.3 if body is trickle else 60)
    other_site.pages |= {
        "/page": (body, headers),
        "/broken": (b"no", {"Content-Type": "image/png"}),
    }

    card = card_of(Api(alice), f"{other_site.url}/page")

    assert (card and card["title"], card and card["image"]) == (title, None)


@pytest.mark.parametrize("path", ["/", "/api/v1/timelines/home"])
def test_home_with_a_poll_a_card_and_a_quote_in_each_entry_costs_the_same(other_site, path):
    other_site.pages["/page"] = (b"<title>A page</title>", {})
    poll = {"options": ["Yes", "No"], "expires_in": 600}

    def scenario(size):
        reader, author = make_user(), make_user()
        follow(reader, author)
        for _ in range(size):
            quoted = Api(make_user()).publish("Quoted words", poll=poll)
            Api(author).publish(f"{other_site.url}/page", poll=poll, quoted_status_id=quoted)
        stores.run_jobs(with_cards=True)
        client = signed_in(reader) if path == "/" else Api(reader).client
        client.get(path)
        with measured() as cost:
            text = client.get(path).text
        assert [text.count(each) for each in ("A page", "Quoted words", "Yes")] == [
            size,
            size,
            2 * size,
        ]
        return cost

    assert_same(*at_sizes(scenario, 1, 20), queries=8, round_trips=12)
