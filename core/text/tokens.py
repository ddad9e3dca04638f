"""Finds the links, mentions and hashtags in plain text, in linear time."""

import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

import regex
from django.conf import settings

from core.text.links import HOST, LINK

USERNAME = r"[A-Za-z0-9_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?"
MAX_EXTERNAL_ID_LENGTH = 200
# It must fit in a path and in a header.
EXTERNAL_ID = rf"[A-Za-z0-9_.:@|+=~-]{{1,{MAX_EXTERNAL_ID_LENGTH}}}"
MAX_TAG_LENGTH = 100

# One of these beside a name makes it part of a longer word, or of an e-mail address. Scripts
# without letter case are left out: they write particles, or whole sentences, against a name.
_CASED = r"[\p{LC}0-9_\u0300-\u036f]"
_MENTION = rf"""
    (?<! [{_CASED}/=@\uff20] | {_CASED}[!\#$%&*] ) [@\uff20]
    (?P<mention> (?>{USERNAME}) ) (?: @ (?P<host> (?>{HOST}) ) )?+
    (?! {_CASED} | [@\uff20] | :// )
"""

# Besides letters: Hebrew's geresh, Japanese's ditto and voicing marks, Tibetan's syllable dots.
_IN_TAG = r"[\w\u05f3\u3003\u309b\u309c\u0f0b\u0f0c]"
# What some spellings put inside a word: middle dots, the non-joiner, Hebrew's hyphen and gershayim,
# Japanese's double hyphen and wave dashes, Cyrillic's kavyka.
_TAG_JOINER = r"[\u00b7\u2027\u30fb\uff65\u200c\u05be\u05f4\u30a0\u301c\uff5e\ua67e]"
_MAKES_EMOJI = r"[\ufe0e\ufe0f\u20e3]"
_HASHTAG = rf"""
    (?<! [[\w/&\#\uff03]--[{_MAKES_EMOJI}\p{{Cf}}]] ) [\#\uff03] (?! [\p{{M}}\p{{Cf}}] )
    (?P<hashtag>
        (?=\w) (?: {_TAG_JOINER}*+ [{_IN_TAG}--{_TAG_JOINER}] (?!{_MAKES_EMOJI}) )++
    )
    (?! :// )
"""

_links = regex.compile(LINK, regex.V1).finditer
_names = regex.compile(f"{_MENTION}|{_HASHTAG}", regex.V1 | regex.VERBOSE).finditer
_has_letter = regex.compile(r"\p{L}").search

Kind = Literal["link", "mention", "hashtag"]


class Token(NamedTuple):
    kind: Kind
    value: str
    """As it was written, less its `#`, or its `@` and host."""
    start: int
    end: int


def find(text: str) -> Iterator[Token]:
    """The tokens in a text, in order. Whatever is inside a link is no mention or hashtag."""
    position = 0
    for link in _links(text) if "://" in text else ():
        yield from _names_between(text, position, link.start())
        yield Token("link", link[0], *link.span())
        position = link.end()
    yield from _names_between(text, position, len(text))


def values(kind: Kind, text: str) -> list[str]:
    return [token.value for token in find(text) if token.kind == kind] if may_hold_any(text) else []


def may_hold_any(text: str) -> bool:
    """False for most texts, which then need no search. See `timestamp` for the gain."""
    return "://" in text or "@" in text or "#" in text or "\uff20" in text or "\uff03" in text


def hashtags(text: str) -> list[str]:
    """The names of a text's hashtags, each once."""
    return list(dict.fromkeys(map(tag_name, found))) if (found := values("hashtag", text)) else []


def tag_name(written: str) -> str:
    return unicodedata.normalize("NFKC", written).replace("İ", "i").casefold()[:MAX_TAG_LENGTH]


def is_tag(written: str) -> bool:
    """Whether this is a hashtag, once it has a `#` before it, and its name is one too."""
    return all(values("hashtag", f"#{each}") == [each] for each in (written, tag_name(written)))


def _names_between(text: str, start: int, end: int) -> Iterator[Token]:
    for found in _names(text, start, end):
        if tag := found["hashtag"]:
            if len(tag) <= MAX_TAG_LENGTH and _has_letter(tag):
                yield Token("hashtag", tag, *found.span())
        elif found["host"] is None or _is_this_site(found["host"]):
            yield Token("mention", found["mention"], *found.span())


def _is_this_site(host: str) -> bool:
    site = urlsplit(settings.SOCIALGRAPH_URL.lower())
    return host.lower() in (site.netloc, site.hostname)
