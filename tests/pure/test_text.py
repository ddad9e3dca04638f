# ruff: noqa: RUF001  # Other scripts' letters and punctuation are the subject here.
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.tokens import hashtags
from feeds.posts import text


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


# Each link is between ⟦ and ⟧.
LINKS = """
    [⟦https://example.org/bus⟧] {⟦https://example.org/bus⟧} <⟦https://example.org/bus⟧>
    [⟦https://example.org/a⟧](⟦https://example.org/b⟧) |⟦https://example.org⟧|
    ⟦https://example.org/?stop[]=1&by[day]=2⟧, ⟦https://example.org/Bus_(red_(1956))⟧!
    ⟦https://example.org⟧を見てください ⟦https://example.org⟧에서 ⟦https://example.org⟧ครับ
    ⟦https://example.org⟧请看 ⟦https://example.org:8443⟧です ⟦https://example.org⟧はv1.2です
    ⟦https://example.org⟧と⟦https://example.net/bus⟧と⟦https://example.com/⟧です
    ⟦https://example.org⟧.次は ⟦https://example.org⟧.Комната ⟦https://example.org⟧-Seite
    ⟦https://example.org⟧'s ⟦https://example.org⟧,then ⟦https://example.org⟧(new) ⟦https://example.org⟧?
    ⟦https://バス.jp⟧へ ⟦https://www.abc交通.jp/⟧ ⟦https://公交.中国⟧很好 ⟦https://バス.みんな⟧です
    ⟦https://автобус.рф/город⟧. ⟦HTTPS://АВТОБУС.РФ⟧ ⟦https://bus.xn--p1ai⟧ ⟦https://col·legi.cat⟧
    ⟦https://bücher.example⟧ ⟦https://i❤.ws⟧ ⟦https://ann:pw@example.org/a⟧ ⟦http://my.bus-stop/a⟧
    ⟦http://localhost:8000/a⟧ ⟦http://intranet⟧で ⟦http://192.0.2.1⟧. ⟦http://[2001:db8::1]:80/a⟧
    https://bus.-stop.example https://bus-.example https://example.o_rg https://-bus.example
    ⟦https://example.org/bus⟧を見て ⟦https://example.org/bus.html⟧请看 ⟦https://example.org/12⟧에서
    ⟦https://example.org/bus/⟧を見て ⟦https://example.org/a_(b)⟧です ⟦https://example.org/?q=1⟧,然后
    ⟦https://example.org/wiki/東京の橋⟧。 ⟦https://example.org/wiki/JR東日本⟧、 ⟦https://example.org/第1回⟧
    ⟦https://example.org/서울_2호선⟧ ⟦https://example.org/?名前=バス&a=1⟧ ⟦https://example.org/รถเมล์⟧
    ⟦https://example.org/Bose–Einstein⟧—yes ⟦https://example.org/L’Haÿ⟧’ «⟦https://example.org/col·legi⟧»
    ⟦https://example.org/حافلة⟧، ⟦https://example.org/बस⟧। ⟦https://example.org/می\u200cروم⟧\u200f
    ⟦https://example.org/bus⟧🚌 ⟦https://example.org/bus⟧… ~~⟦https://example.org/bus⟧~~ #バス⟦https://example.org⟧
""".strip().splitlines()


def unmarked(marked):
    return marked.replace("⟦", "").replace("⟧", "")


def test_links_end_before_the_sentence_goes_on_in_every_script():
    for line in LINKS:
        links = Parsed(text.as_html(unmarked(line), {}, "")).links

        expected = [part.partition("⟧")[0] for part in line.split("⟦")[1:]]
        assert [link for link in links if not link.startswith("/tags/")] == expected


def test_hashtags_hold_what_each_script_spells_words_with():
    whole = [
        "col·lecció",
        "バス・電車",
        "ラ〜メン",
        "תל־אביב",
        "צה״ל",
        "ג׳",
        "བོད་ཡིག",
        "می\u200cروم",
    ]
    expected = {
        **{f"#{name}.": [name] for name in whole},
        "#bus· #tram\u200c #バス・#電車": ["bus", "tram", "バス", "電車"],
        "☀️#sun \u200f#moon (＃star) #bus🚌 #top1️⃣": ["sun", "moon", "star", "bus", "top"],
        "#️⃣bus café#bus 今日#バス #1·2 #https://example.org #ftp://example.org": [],
        f"#{'a' * 100} #{'b' * 101}": ["a" * 100],
    }

    assert {written: hashtags(written) for written in expected} == expected


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("@Ann, @bo. (@cy) @ann", ["ann", "bo", "cy"]),
        ("你好@ann", ["ann"]),
        ("ann@example.org @ann@example.org @a.b-c", ["a.b-c"]),
        ("＠annさん *@bo* 好!@cy ל@dee", ["ann", "bo", "cy", "dee"]),
        ("josé@example.org иван@example.org @annètte @jose\u0301 sh*@t ?to=@bo @ftp://a", []),
        ("@ann@Social.Example, @bo@social.exampleさん @cy@social.example.", ["ann", "bo", "cy"]),
        ("@ann@social.example.org @bo@social.examples @cy@social.example:81 @dee@", []),
    ],
)
def test_mentions(written, names, settings):
    settings.SOCIALGRAPH_URL = "https://social.example"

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
