from collections.abc import Iterable, Sequence
from datetime import UTC, date, timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from core.db import sql
from core.db.paging import Cursor, Page, Pager
from core.errors import NotFound
from core.text.tokens import is_tag, tag_name
from feeds.models import FollowedTag, TagTrend
from feeds.posts.feed_settings import settings_of

HISTORY_DAYS = 7
# A visitor is told of a hashtag if they may read one of its latest posts, of so many.
USES_TRIED = 100

_FOLLOWERS = """
    SELECT account_id FROM followed_tag WHERE name = ANY(%s) AND account_id = ANY(%s::bigint[])
"""
# Of a public `post` and its author's `account`: nothing has closed it since.
IS_FOR_VISITORS = """NOT account.is_for_members AND NOT EXISTS (
    SELECT FROM account WHERE id = ANY(topic_ids) AND (locked OR is_for_members) OFFSET 0
)"""
# Each step jumps to the next name in the index, however many posts have the last one.
_STARTING_WITH = f"""
    WITH RECURSIVE tag (name) AS (
        SELECT min(name) FROM hashtag WHERE name >= %(start)s
        UNION ALL SELECT (SELECT min(name) FROM hashtag WHERE name > tag.name) FROM tag
        WHERE starts_with(name, %(start)s)
    )
    SELECT name FROM (
        SELECT name FROM tag WHERE starts_with(name, %(start)s) LIMIT %(limit)s
    ) AS found WHERE EXISTS (
        SELECT FROM (
            SELECT post_id FROM hashtag WHERE name = ANY(ARRAY[found.name])
            ORDER BY name DESC, post_id DESC LIMIT {USES_TRIED}
        ) AS latest, LATERAL (
            SELECT FROM post JOIN account ON account.id = author_id
            WHERE post.id = post_id AND (%(is_member)s OR {IS_FOR_VISITORS}) OFFSET 0
        ) AS shown
    ) ORDER BY name
"""


class TagDay(NamedTuple):
    day: date
    posts: int
    people: int


class LoadedTag(NamedTuple):
    name: str
    is_followed: bool | None
    """`None` for a visitor."""
    people: int
    """Who used it in the last 24 hours."""
    days: list[TagDay]
    """Today first."""


def checked_name(written: str) -> str:
    """Raises `NotFound` unless a post could have this hashtag."""
    if not is_tag(written := written.removeprefix("#")):
        raise NotFound(_("That cannot be a hashtag."))
    return tag_name(written)


def load_tags(viewer_id: int | None, names: Sequence[str]) -> list[LoadedTag]:
    """Their figures are those of the last count."""
    if not names:
        return []
    followed = settings_of(viewer_id).followed_tags
    trends, today = TagTrend.objects.in_bulk(names, field_name="name"), _today()
    return [
        LoadedTag(
            name,
            name in followed if viewer_id else None,
            trends[name].people if name in trends else 0,
            [_day_of(trends.get(name), today - timedelta(days=n)) for n in range(HISTORY_DAYS)],
        )
        for name in names
    ]


def followed_tags(account_id: int, cursor: Cursor) -> Page[LoadedTag]:
    """Latest first."""
    pager = Pager[LoadedTag](cursor)
    while window := pager.window:
        rows = list(window.select(FollowedTag.objects.all(), account_id=account_id))
        tags = load_tags(account_id, [row.name for row in rows])
        ids = [row.pk for row in rows]
        pager.add({id: id for id in ids}, dict(zip(ids, tags, strict=True)))
    return pager.page


def tag_followers_among(names: Sequence[str], account_ids: Iterable[int]) -> list[int]:
    """Those of these accounts that follow any of these hashtags."""
    return [id for (id,) in sql.rows(_FOLLOWERS, [list(names), sql.id_array(account_ids)])]


def find_hashtags(viewer_id: int | None, text: str, limit: int) -> list[str]:
    """By their first letters."""
    start = tag_name(text.strip().removeprefix("#"))
    asked = {"start": start, "limit": limit, "is_member": viewer_id is not None}
    found = sql.rows(_STARTING_WITH, asked) if start else []
    return [name for (name,) in found]


def _today() -> date:
    return timezone.now().astimezone(UTC).date()


def _day_of(trend: TagTrend | None, day: date) -> TagDay:
    if trend and 0 <= (age := (trend.day - day).days) < len(trend.daily_posts):
        return TagDay(day, trend.daily_posts[age], trend.daily_people[age])
    return TagDay(day, 0, 0)
