"""The only writes to single follows, requests and dormant follows.

Call them inside `outbox.atomic`, under the locks. The database says which rows changed, which the
ORM could not, so two racing writes never both send a signal.
"""

from collections.abc import Collection, Mapping
from operator import itemgetter
from typing import Any

from follows.models import DormantFollow, Follow, FollowRequest, Tie
from follows.relations.pairs import forget_pairs
from follows.signals import Edge, Ends, followed, requested, ties_ended, unfollowed
from socialgraph.core import outbox, shards, sql

TABLES: tuple[type[Tie], ...] = (Follow, FollowRequest, DormantFollow)
_OPTIONS = "shows_reposts, notifies, daily_cap"

_INSERT = """
    INSERT INTO {table} (created_at, {columns}) VALUES (now(), {values})
    ON CONFLICT (follower_id, followee_id) DO NOTHING RETURNING id, follower_id, followee_id
"""
_DELETE = """
    DELETE FROM {table}
    WHERE {only} AND (follower_id, followee_id)
    IN (SELECT * FROM unnest((SELECT %s::bigint[]), (SELECT %s::bigint[])))
    RETURNING id, follower_id, followee_id
"""
_MOVE = f"""
    WITH gone AS ({_DELETE}, created_at, {_OPTIONS})
    INSERT INTO {{target}} (id, created_at, follower_id, followee_id, {_OPTIONS})
    SELECT {{id_and_time}}, follower_id, followee_id, {_OPTIONS} FROM gone ORDER BY gone.id
    ON CONFLICT DO NOTHING RETURNING id, follower_id, followee_id
"""
# An approved request is the newest follow. A dormant one keeps its place.
_NEW_ID_AND_TIME = "nextval(pg_get_serial_sequence('follow', 'id')), now()"


def insert(
    model: type[Follow | FollowRequest], ends: Ends, options: Mapping[str, Any], *, quiet: bool
) -> bool:
    row = dict(zip(Tie.ENDS, ends, strict=True), **options)
    statement = _INSERT.format(
        table=model._meta.db_table, columns=", ".join(row), values=", ".join(["%s"] * len(row))
    )
    if edges := _changed(statement, list(row.values())):
        (followed if model is Follow else requested).send(model, edges=edges, quiet=quiet)
    return bool(edges)


def update(model: type[Tie], ends: Ends, options: Mapping[str, Any]) -> bool:
    row = model._default_manager.filter(follower_id=ends[0], followee_id=ends[1])
    if changed := bool(options and row.exclude(**options).update(**options)):
        forget_pairs([ends])
    return changed


def delete(model: type[Tie], ends: Collection[Ends]) -> list[Ends]:
    """Remove those of these ties that are in one table, and return them."""
    edges = _changed_among(ends, _DELETE, table=model._meta.db_table)
    if model is Follow and len(edges) < len(ends):
        outbox.may_have_twin()
    if edges and model is Follow:
        unfollowed.send(Follow, edges=edges)
    if edges and model is not FollowRequest:
        ties_ended.send(model, edges=edges)
    return [edge.ends for edge in edges]


def end(ends: Collection[Ends]) -> int:
    """Remove these ties, whichever table each is in, and say how many there were."""
    left = set(ends)
    for model in TABLES:
        left -= set(delete(model, left))
    return len(set(ends) - left)


def move(source: type[Tie], target: type[Follow | DormantFollow], ends: Collection[Ends]) -> int:
    edges = _changed_among(
        ends,
        _MOVE,
        table=source._meta.db_table,
        target=target._meta.db_table,
        id_and_time=_NEW_ID_AND_TIME if source is FollowRequest else "id, created_at",
    )
    if edges and source is Follow:
        unfollowed.send(Follow, edges=edges)
    elif edges and target is Follow:
        followed.send(Follow, edges=edges, quiet=source is DormantFollow)
    return len(edges)


def _changed_among(ends: Collection[Ends], template: str, **names: str) -> list[Edge]:
    edges = []
    for some in shards.apart(ends, itemgetter(0)):
        only = shards.only("follower_id", map(itemgetter(0), some))
        edges += _changed(template.format(only=only, **names), sql.id_columns(some))
    return edges


def _changed(statement: str, parameters: sql.Parameters) -> list[Edge]:
    edges = [Edge(*row) for row in sql.lookup(statement, parameters)]
    forget_pairs(edge.ends for edge in edges)
    return edges
