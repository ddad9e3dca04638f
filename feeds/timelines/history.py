"""The posts of several authors or hashtags, from SQL: what fills an inbox, and what none holds."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any, NamedTuple

from core.db import sql
from core.db.paging import Window
from feeds.models import IS_NO_MESSAGE_SQL

# The ORM cannot write LATERAL, and without it the planner may walk the whole table backwards. The
# first pass takes one post from each author. Only the `size` authors who lead it can be on the
# page, so only their posts are merged.
_MERGE = f"""
    WITH leader AS (
        SELECT author.id FROM unnest((SELECT %(author_ids)s::bigint[])) AS author (id), LATERAL (
            SELECT id FROM post WHERE author_id = ANY(ARRAY[author.id])
            AND id > %(above)s AND id < %(below)s AND {IS_NO_MESSAGE_SQL} {{unless}}
            ORDER BY author_id {{order}}, id {{order}} LIMIT 1
        ) AS head
        ORDER BY head.id {{order}} LIMIT %(size)s
    )
    SELECT post.id FROM leader, LATERAL (
        SELECT id FROM post WHERE author_id = ANY(ARRAY[leader.id])
        AND id > %(above)s AND id < %(below)s AND {IS_NO_MESSAGE_SQL} {{unless}}
        ORDER BY author_id {{order}}, id {{order}} LIMIT %(each)s
    ) AS post
    ORDER BY post.id {{order}} LIMIT %(size)s
"""
_UNLESS_IN_FLOOD = """AND (original_id IS NULL OR NOT EXISTS (
    SELECT FROM unnest(%(of)s::bigint[], %(after)s::bigint[], %(until)s::timestamptz[])
    AS flood (post_id, shown_id, until)
    WHERE original_id = post_id AND id > shown_id AND created_at <= until
))"""
_TAGGED = """
    SELECT DISTINCT post_id FROM unnest((SELECT %(names)s::text[])) AS tag, LATERAL (
        SELECT post_id FROM hashtag WHERE name = ANY(ARRAY[tag])
        AND post_id > %(above)s AND post_id < %(below)s
        ORDER BY name {order}, post_id {order} LIMIT %(size)s
    ) AS tagged
    ORDER BY post_id {order} LIMIT %(size)s
"""


class Flood(NamedTuple):
    """A post's reposts above an id and up to a time, which are all repeats for one reader."""

    post_id: int
    shown_id: int
    until: datetime


def post_ids_by(
    author_ids: Iterable[int], window: Window, *, each: int = 0, floods: Collection[Flood] = ()
) -> list[int]:
    """With `each`, so many at most by one author."""
    parameters: dict[str, Any] = {
        "author_ids": sql.id_array(author_ids),
        "each": each or window.size,
    }
    parameters |= zip(("of", "after", "until"), sql.columns(floods), strict=False)
    return _ids(_MERGE, parameters, window, unless=_UNLESS_IN_FLOOD if floods else "")


def post_ids_tagged(names: Collection[str], window: Window) -> list[int]:
    return _ids(_TAGGED, {"names": list(names)}, window) if names else []


def _ids(statement: str, parameters: dict[str, Any], window: Window, **parts: str) -> list[int]:
    statement = statement.format(order="ASC" if window.ascending else "DESC", **parts)
    return [id for (id,) in sql.prepared(statement, parameters | vars(window))]
