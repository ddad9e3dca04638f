from collections.abc import Collection

from follows.models import Block, Relation
from follows.relations.pairs import forget_pairs
from follows.signals import unblocked
from socialgraph.core import sql

# The ORM's own `delete` leads back to the services.
_DELETE = """
    DELETE FROM {table}
    WHERE (account_id, target_id) IN (SELECT * FROM unnest(%s::bigint[], %s::bigint[]))
    RETURNING account_id, target_id
"""


def delete(model: type[Relation], ends: Collection[tuple[int, int]]) -> bool:
    """Remove these blocks or mutes, inside `outbox.atomic`, and say if there were any."""
    deleted = (
        sql.rows(_DELETE.format(table=model._meta.db_table), sql.columns(ends)) if ends else []
    )
    forget_pairs(deleted)
    for account_id, target_id in deleted if model is Block else ():
        unblocked.send(Block, account_id=account_id, target_id=target_id)
    return bool(deleted)
