"""A post is stored as plain text. Its links, mentions and hashtags are found only here."""

import unicodedata
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

import regex
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import normalize_newlines
from django.utils.translation import gettext as _

from accounts import names
from accounts.cache import Account
from feeds.models import MAX_POST_LENGTH, MAX_TAG_LENGTH
from socialgraph.core.api.formats import html
from socialgraph.core.errors import Refused

# As in Mastodon, whose apps count the same way.
LINK_LENGTH = 23
# One character can be any number of code points.
MAX_CODE_POINTS = 5_000
MAX_MENTIONS = 30

# Only these two schemes become links. A link ends before closing punctuation, and before a bracket
# that it did not open. `@name@host` is an account elsewhere, and stays text.
_IN_LINK = r"[[!#-'*-;=?-~\p{L}\p{M}\p{N}]--[\\^`]]"
_TOKEN = regex.compile(
    rf"""
    (?P<link> (?<![A-Za-z0-9]) (?i:https?):// [\p{{L}}\p{{N}}] (?:{_IN_LINK}|\({_IN_LINK}*\))*
        (?<![.,;:!?'*]) )
    | (?<![A-Za-z0-9_/@]) @ (?P<mention> (?>{names.PATTERN}) ) (?!@\w)
    | (?<![A-Za-z0-9_/&\#]) [\#\uff03] (?P<tag> (?=[\d_]*\p{{L}}) \w{{1,{MAX_TAG_LENGTH}}}+ ) (?!\w)
    """,
    regex.VERBOSE | regex.V1,
)


class Words(NamedTuple):
    text: str
    warning: str


def clean(text: str, warning: str, *, has_images: bool) -> Words:
    """Trimmed, with plain line ends. Raises `Refused`."""
    words = Words(normalize_newlines(text).strip(), " ".join(warning.split()))
    both = "".join(words)
    if not (has_images or regex.search(r"[^\s\p{Cf}]", words.text)):
        raise Refused(_("A post cannot be blank."))
    if "\0" in both:
        raise Refused(_("A post cannot hold a null character."))
    length = len(both) if len(both) > MAX_CODE_POINTS else sum(map(_length, words))
    if length > MAX_POST_LENGTH:
        message = _("A post can have %(limit)d characters at most, and this has %(length)d.")
        raise Refused(message % {"limit": MAX_POST_LENGTH, "length": length})
    if len(mentioned_names(words.text)) > MAX_MENTIONS:
        raise Refused(_("A post can mention %(limit)d accounts at most.") % {"limit": MAX_MENTIONS})
    return words


def mentioned_names(text: str) -> list[str]:
    return list(dict.fromkeys(name.lower() for name in _found("mention", text)))


def hashtags(text: str) -> list[str]:
    return list(dict.fromkeys(map(tag_name, found))) if (found := _found("tag", text)) else []


def tag_name(written: str) -> str:
    return unicodedata.normalize("NFKC", written).replace("İ", "i").casefold()[:MAX_TAG_LENGTH]


def tag_address(name: str) -> str:
    return f"/tags/{quote(name, safe='')}"


def as_html(text: str, mentions: Mapping[str, Account], origin: str) -> str:
    """In the markup that Mastodon's apps expect. Every character of the text is escaped."""
    if not _may_hold_token(text):
        return html(text)
    parts, position = [], 0
    for token in _TOKEN.finditer(text):
        parts += [escape(text[position : token.start()]), _token_html(token, mentions, origin)]
        position = token.end()
    return html(mark_safe("".join([*parts, escape(text[position:])])))


def _token_html(
    token: regex.Match[str], mentions: Mapping[str, Account], origin: str
) -> SafeString:
    if link := token["link"]:
        return format_html(
            '<a href="{0}" rel="nofollow noopener ugc" target="_blank">{0}</a>', link
        )
    if tag := token["tag"]:
        markup = '<a href="{}{}" class="mention hashtag" rel="tag">#<span>{}</span></a>'
        return format_html(markup, origin, tag_address(tag_name(tag)), tag)
    if account := mentions.get(token["mention"].lower()):
        anchor = '<a href="{0}/@{1}" class="u-url mention">@<span>{1}</span></a>'
        return format_html(f'<span class="h-card">{anchor}</span>', origin, account.username)
    return escape(token[0])


def _found(kind: str, text: str) -> list[str]:
    if not _may_hold_token(text):
        return []
    return [token[kind] for token in _TOKEN.finditer(text) if token[kind]]


def _may_hold_token(text: str) -> bool:
    """Most posts hold none, and this is many times quicker than looking."""
    return "://" in text or "@" in text or "#" in text or "\uff03" in text


def _length(text: str) -> int:
    saved = sum(max(_characters(link) - LINK_LENGTH, 0) for link in _found("link", text))
    return _characters(text) - saved


def _characters(text: str) -> int:
    return len(regex.findall(r"\X", text))
