"""The only writes to single rows of `follow`. Call them inside `outbox.atomic`, under the locks.

The database says which rows changed, so two racing writes never both send a signal.
"""

from collections.abc import Sequence
from datetime import datetime

from follows.models import Follow
from follows.signals import Edge, followed, unfollowed
from socialgraph.core import sql

_INSERT = """
    INSERT INTO follow (follower_id, followee_id, created_at) VALUES (%s, %s, %s)
    ON CONFLICT (follower_id, followee_id) DO NOTHING
    RETURNING id, follower_id, followee_id
"""
_DELETE = """
    DELETE FROM follow
    WHERE (follower_id, followee_id) IN (SELECT * FROM unnest(%s::bigint[], %s::bigint[]))
    RETURNING id, follower_id, followee_id
"""


def insert(follower_id: int, followee_id: int, created_at: datetime) -> list[Edge]:
    edges = [Edge(*row) for row in sql.rows(_INSERT, [follower_id, followee_id, created_at])]
    if edges:
        followed.send(Follow, edges=edges)
    return edges


def delete(ends: Sequence[tuple[int, int]]) -> list[Edge]:
    """Remove the follows that exist among these (follower id, followee id)."""
    edges = [Edge(*row) for row in sql.rows(_DELETE, sql.columns(ends))]
    if edges:
        unfollowed.send(Follow, edges=edges)
    return edges
