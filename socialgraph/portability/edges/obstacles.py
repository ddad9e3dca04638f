"""The rules of `follow`, for a whole import at once. They work on the loader's temporary tables.

They take no lock, so `importing.add_follows` asks the same again of each batch that it stores.
"""

from django.conf import settings

from core.db import sql
from follows.relations.importing import Obstacle

_OLD_WHERE = "(SELECT id FROM node JOIN account USING (id) WHERE NOT is_new AND {})"
_SUSPENDED = _OLD_WHERE.format("state <> 'present'")
# In this order, so that a follow is counted once, and takes no place under the limit in vain.
_DROP = {
    Obstacle.SUSPENSION: [
        f"DELETE FROM wanted WHERE follower_id IN {_SUSPENDED}",
        f"DELETE FROM wanted WHERE followee_id IN {_SUSPENDED}",
    ],
    Obstacle.BLOCK: [
        "DELETE FROM wanted USING block WHERE (follower_id, followee_id) = (account_id, target_id)",
        "DELETE FROM wanted USING block WHERE (followee_id, follower_id) = (account_id, target_id)",
    ],
    Obstacle.LOCK: [
        f"DELETE FROM wanted WHERE followee_id IN {_OLD_WHERE.format('locked')}",
        # Of an account that has just been unlocked: its batches will approve them.
        """
        DELETE FROM wanted USING follow_request AS tie
        WHERE (wanted.follower_id, wanted.followee_id) = (tie.follower_id, tie.followee_id)
        """,
    ],
    # Each follower keeps the first of its rows in the file.
    Obstacle.LIMIT: [
        """
        WITH adding AS (SELECT follower_id, count(*) AS follows FROM wanted GROUP BY 1),
        holding AS (SELECT follower_id, count(*) AS ties FROM held GROUP BY 1),
        room AS MATERIALIZED (
            SELECT follower_id AS id, follows, %(limit)s - coalesce(ties, 0) AS places
            FROM adding LEFT JOIN holding USING (follower_id)
        ), ranked AS (
            SELECT wanted.ctid AS row_id, places,
                row_number() OVER (PARTITION BY follower_id ORDER BY place) AS rank
            FROM wanted JOIN room ON follower_id = id WHERE follows > places
        )
        DELETE FROM wanted WHERE ctid = ANY(ARRAY(SELECT row_id FROM ranked WHERE rank > places))
        """
    ],
}


def drop_obstructed() -> dict[Obstacle, int]:
    """Take out of `wanted` what may not be followed, and count it by cause."""
    limit = {"limit": settings.SOCIALGRAPH_MAX_FOLLOWS}
    dropped = {
        obstacle: sum(sql.execute(statement, limit) for statement in statements)
        for obstacle, statements in _DROP.items()
    }
    return {obstacle: count for obstacle, count in dropped.items() if count}
