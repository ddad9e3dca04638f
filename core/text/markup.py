"""Plain text as the HTML that Mastodon's apps expect. Every character of the text is escaped."""

import re
from collections.abc import Callable
from html import escape
from urllib.parse import quote

from django.utils.safestring import SafeString

from core.text import tokens


def linked(text: str, origin: str, username_of: Callable[[str], str | None]) -> str:
    """`username_of` says whom a name mentions. Where it gives `None`, the name stays text."""
    if not tokens.may_hold_any(text):
        return html(text)
    parts, position = [], 0
    for token in tokens.find(text):
        if anchor := _anchor(token, escape(origin), username_of):
            parts += [escape(text[position : token.start]), anchor]
            position = token.end
    return html(SafeString("".join([*parts, escape(text[position:])])))


def tag_address(name: str) -> str:
    return f"/tags/{quote(name, safe='')}"


def _anchor(token: tokens.Token, origin: str, username_of: Callable[[str], str | None]) -> str:
    written = escape(token.value)
    if token.kind == "link":
        return f'<a href="{written}" rel="nofollow noopener ugc" target="_blank">{written}</a>'
    if token.kind == "hashtag":
        address = origin + tag_address(tokens.tag_name(token.value))
        return f'<a href="{address}" class="mention hashtag" rel="tag">#<span>{written}</span></a>'
    if name := escape(username_of(token.value) or ""):
        anchor = f'<a href="{origin}/@{name}" class="u-url mention">@<span>{name}</span></a>'
        return f'<span class="h-card">{anchor}</span>'
    return ""


_BLANK_LINES = re.compile("\n{2,}")


def html(text: str) -> str:
    """Text, escaped unless it is marked safe, as paragraphs. Not by Django: see `timestamp`."""
    if not text:
        return ""
    markup = text if isinstance(text, SafeString) else escape(text)
    if markup.isprintable():  # So it is one line.
        return f"<p>{markup}</p>"
    lines = markup.replace("\r\n", "\n").replace("\r", "\n")
    return "<p>" + _BLANK_LINES.sub("</p><p>", lines).replace("\n", "<br>") + "</p>"
