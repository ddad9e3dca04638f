"""What a search finds besides people: hashtags, and whatever an address of this site names."""

import re

from core.db import sql
from core.text.tokens import tag_name
from feeds.posts.selectors.loading import LoadedPost
from feeds.posts.selectors.reading import read_posts

# Each step jumps to the next name in the index, however many posts have the last one.
_TAGS = """
    WITH RECURSIVE tag (name) AS (
        SELECT min(name) FROM hashtag WHERE name >= %(start)s
        UNION ALL SELECT (SELECT min(name) FROM hashtag WHERE name > tag.name) FROM tag
        WHERE starts_with(name, %(start)s)
    )
    SELECT name FROM tag WHERE starts_with(name, %(start)s) LIMIT %(limit)s
"""


def find_hashtags(text: str, limit: int) -> list[str]:
    start = tag_name(text.strip().removeprefix("#"))
    return [name for (name,) in sql.rows(_TAGS, {"start": start, "limit": limit})] if start else []


def local_name(text: str, host: str) -> str:
    """The name in `name@host`, or in a profile's address. Any other text stays as it is."""
    ours = re.escape(host)
    found = re.fullmatch(rf"@?([^@]+)@{ours}|https?://{ours}/@([^/]+)/?", text, re.IGNORECASE)
    return found[1] or found[2] if found else text


def posts_at(viewer_id: int | None, address: str, host: str) -> list[LoadedPost]:
    found = re.fullmatch(rf"https?://{re.escape(host)}/@[^/]+/([0-9]{{1,18}})/?", address)
    return list(read_posts(viewer_id, [int(found[1])]).values()) if found else []
