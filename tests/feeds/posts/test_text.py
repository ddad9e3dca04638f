from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from feeds.posts import text
from tests.support.people import Api, change


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("written", "links"),
    [
        ("See https://example.org/a?b=1&c=2#top.", ["https://example.org/a?b=1&c=2#top"]),
        ("(https://example.org/A_(b)), ok", ["https://example.org/A_(b)"]),
        ('https://example.org/"onclick="x', ["https://example.org/"]),
        ("看https://example.org/页。好", ["https://example.org/页"]),
        ("https://example.org/@ann/#tag", ["https://example.org/@ann/#tag"]),
        ("javascript:alert(1) ftp://example.org http://", []),
        (
            "#One, #हिन्दी #2024 #2nd a#b &#39;",
            [
                "/tags/one",
                "/tags/%E0%A4%B9%E0%A4%BF%E0%A4%A8%E0%A5%8D%E0%A4%A6%E0%A5%80",
                "/tags/2nd",
            ],
        ),
    ],
)
def test_links_and_hashtags_end_where_a_reader_expects(written, links):
    assert Parsed(text.as_html(written, {}, "")).links == links


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("@Ann, @bo. (@cy) @ann", ["ann", "bo", "cy"]),
        ("你好@ann", ["ann"]),
        ("ann@example.org @ann@example.org @a.b-c", ["a.b-c"]),
    ],
)
def test_mentions(written, names):
    assert text.mentioned_names(written) == names


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(["https://", "a.b", "#", "@", "é", " ", *"<>\"'&/()=", "&lt;"])).map(
        "".join
    )
)
def test_any_text_comes_back_as_itself(written):
    parsed = Parsed(text.as_html(written, {}, ""))

    assert parsed.text == written
    assert parsed.tags <= {"p", "a", "span", "href", "rel", "target", "class"}
    assert all(link.startswith(("https://", "/tags/")) for link in parsed.links)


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
