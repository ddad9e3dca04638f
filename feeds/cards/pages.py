"""Reads a stranger's page, within limits of time and size, through the guard."""

import unicodedata
import warnings
from collections.abc import Collection
from contextlib import suppress
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urljoin

from core.text.lengths import fitted
from core.web import outgoing

SECONDS = 8
PAGE_TYPES, PAGE_BYTES = ("text/html", "application/xhtml+xml"), 1024 * 1024
IMAGE_TYPES, IMAGE_BYTES = ("image/jpeg", "image/png", "image/webp", "image/gif"), 8 * 1024 * 1024
TITLE_LENGTH, DESCRIPTION_LENGTH = 200, 400


class Summary(NamedTuple):
    title: str
    description: str
    image: bytes


def summary_of(url: str) -> Summary | None:
    """By its OpenGraph tags, or else its plain ones. `None` if it has no title, or is not had."""
    if (page := _fetched(url, PAGE_TYPES, PAGE_BYTES)) is None:
        return None
    tags = _tags(page)
    if not (title := _line(tags.get("og:title") or tags.get("title", ""), TITLE_LENGTH)):
        return None
    description = tags.get("og:description") or tags.get("description", "")
    image = None
    if address := tags.get("og:image"):
        image = _fetched(address, IMAGE_TYPES, IMAGE_BYTES, base=page.url)
    return Summary(title, _line(description, DESCRIPTION_LENGTH), image.body if image else b"")


def _fetched(
    url: str, types: Collection[str], most_bytes: int, base: str = ""
) -> outgoing.Fetched | None:
    with suppress(outgoing.NotPublic, OSError, HTTPException, ValueError):
        return outgoing.get(urljoin(base, url), types=types, most_bytes=most_bytes, seconds=SECONDS)
    return None


def _tags(page: outgoing.Fetched) -> dict[str, str]:
    """The first of each name."""
    import bs4  # Every process loads this module, and only one worker parses.

    warnings.filterwarnings("ignore", category=bs4.UnusualUsageWarning)
    charset, only = page.headers.get_content_charset(), bs4.filter.SoupStrainer(["meta", "title"])
    try:
        soup = bs4.BeautifulSoup(page.body, "lxml", from_encoding=charset, parse_only=only)
    except (bs4.ParserRejectedMarkup, ValueError):
        return {}
    tags = {
        str(tag.get("property") or tag.get("name")).lower(): str(tag.get("content", "")).strip()
        for tag in reversed(soup.find_all("meta"))
    }
    return tags | ({"title": soup.title.get_text()} if soup.title else {})


def _line(text: str, limit: int) -> str:
    words = " ".join(text[: 10 * limit].split())
    return fitted("".join(c for c in words if unicodedata.category(c) not in ("Cc", "Cs")), limit)
