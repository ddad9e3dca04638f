"""A `ref` is a caller's own name for a post. An earlier release let several share one."""

from collections.abc import Collection

from core.db import sql

_FIND = """
    SELECT wanted.*, id FROM unnest((SELECT %s::bigint[]), (SELECT %s::text[]))
    AS wanted (account_id, name), LATERAL (
        SELECT id FROM post WHERE author_id = account_id AND ref = name AND ref <> '' OFFSET 0
    ) AS post ORDER BY id
"""


def post_ids_by_ref(wanted: Collection[tuple[int, str]]) -> dict[tuple[int, str], list[int]]:
    """For each author's id and ref that has any, oldest first."""
    found: dict[tuple[int, str], list[int]] = {}
    for author_id, ref, id in sql.prepared(_FIND, sql.columns(wanted)) if wanted else ():
        found.setdefault((author_id, ref), []).append(id)
    return found


def post_ids_with(author_id: int, ref: str) -> list[int]:
    return post_ids_by_ref([(author_id, ref)]).get((author_id, ref), [])
