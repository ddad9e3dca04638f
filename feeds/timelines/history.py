"""Several authors' posts straight from SQL: what fills an inbox, and what lies below one."""

from collections.abc import Iterable

from core.db import sql
from core.db.paging import Window

# The ORM cannot write LATERAL, and without it the planner may walk the whole table backwards. The
# first pass takes one post from each author. Only the `size` authors who lead it can be on the
# page, so only their posts are merged.
_MERGE = """
    WITH leader AS (
        SELECT author.id FROM unnest((SELECT %(author_ids)s::bigint[])) AS author (id), LATERAL (
            SELECT id FROM post WHERE author_id = ANY(ARRAY[author.id])
            AND id > %(above)s AND id < %(below)s AND visibility <> 'direct'
            ORDER BY author_id {order}, id {order} LIMIT 1
        ) AS head
        ORDER BY head.id {order} LIMIT %(size)s
    )
    SELECT post.id FROM leader, LATERAL (
        SELECT id FROM post WHERE author_id = ANY(ARRAY[leader.id])
        AND id > %(above)s AND id < %(below)s AND visibility <> 'direct'
        ORDER BY author_id {order}, id {order} LIMIT %(size)s
    ) AS post
    ORDER BY post.id {order} LIMIT %(size)s
"""


def post_ids_by(author_ids: Iterable[int], window: Window) -> list[int]:
    parameters = {"author_ids": sql.id_array(author_ids), **vars(window)}
    statement = _MERGE.format(order="ASC" if window.ascending else "DESC")
    return [id for (id,) in sql.prepared(statement, parameters)]
