from collections.abc import Sequence

from django.dispatch import receiver

from follows.signals import Edge, ties_ended
from socialgraph.core import sql

_LEAVE = """
    DELETE FROM list_member
    USING follow_list JOIN unnest((SELECT %s::bigint[]), (SELECT %s::bigint[]))
        AS ended (owner_id, account_id) USING (owner_id)
    WHERE (follow_list_id, list_member.account_id) = (follow_list.id, ended.account_id)
"""


@receiver(ties_ended)
def leave_lists(*, edges: Sequence[Edge], **kwargs: object) -> None:
    sql.lookup(_LEAVE, sql.id_columns(edge.ends for edge in edges))
