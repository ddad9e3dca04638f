"""The only writes to single follows, requests and dormant follows.

Call them inside `outbox.atomic`, under the locks. The database says which rows changed, which the
ORM could not, so two racing writes never both send a signal.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from accounts.models import User
from accounts.states import AccountState
from core import outbox
from core.db import sql
from follows import signals
from follows.models import AbstractFollow, DormantFollow, Follow, FollowRequest
from follows.signals import FollowKey, FollowRow

TABLES: tuple[type[AbstractFollow], ...] = (Follow, FollowRequest, DormantFollow)
_OPTIONS = "shows_reposts, notifies, daily_cap"

_INSERT = """
    INSERT INTO {table} (created_at, {columns}) VALUES (now(), {values})
    ON CONFLICT (follower_id, followee_id) DO NOTHING RETURNING id, follower_id, followee_id
"""
_INSERT_IMPORTED = """
    INSERT INTO follow (follower_id, followee_id, id, created_at)
    SELECT * FROM unnest(%s::bigint[], %s::bigint[], %s::bigint[], %s::timestamptz[])
    ON CONFLICT (follower_id, followee_id) DO NOTHING RETURNING id, follower_id, followee_id
"""
_DELETE = """
    DELETE FROM {table}
    WHERE OWNED(follower_id) AND (follower_id, followee_id)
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
    model: type[Follow | FollowRequest], key: FollowKey, options: Mapping[str, Any], *, quiet: bool
) -> bool:
    row = dict(zip(AbstractFollow.KEY, key, strict=True), **options)
    statement = _INSERT.format(
        table=model._meta.db_table, columns=", ".join(row), values=", ".join(["%s"] * len(row))
    )
    if follows := _announced(sql.prepared(statement, list(row.values()))):
        (signals.followed if model is Follow else signals.requested).send(
            model, follows=follows, quiet=quiet
        )
    return bool(follows)


def insert_imported(table: Iterable[tuple[int, int, int, datetime]]) -> int:
    """Each row is a follower's id, a followee's, the follow's own, and its time."""
    if follows := _announced(sql.write_owned(_INSERT_IMPORTED, table)):
        signals.followed.send(Follow, follows=follows, quiet=True, is_bulk=True)
    return len(follows)


def update(model: type[AbstractFollow], key: FollowKey, options: Mapping[str, Any]) -> bool:
    row = model._default_manager.filter(follower_id=key[0], followee_id=key[1])
    if changed := bool(options and row.exclude(**options).update(**options)):
        signals.relationships_changed.send(model, keys=[key], is_private=True)
    return changed


def delete(model: type[AbstractFollow], keys: Collection[FollowKey]) -> list[FollowKey]:
    """Remove those of these follows that are in one table, and return them."""
    follows = _announced(sql.write_owned(_DELETE.format(table=model._meta.db_table), keys))
    if model is Follow and len(follows) < len(keys):
        outbox.mark_repeat()
    if follows and model is Follow:
        signals.unfollowed.send(Follow, follows=follows)
    if follows:
        signals.follows_ended_for_good.send(model, follows=follows)
    return [row.key for row in follows]


def end(keys: Collection[FollowKey]) -> int:
    """Remove these follows, whichever table each is in, and say how many there were."""
    left = set(keys)
    for model in TABLES:
        left -= set(delete(model, left))
    return len(set(keys) - left)


def move(
    source: type[AbstractFollow], target: type[Follow | DormantFollow], keys: Collection[FollowKey]
) -> int:
    statement = _MOVE.format(
        table=source._meta.db_table,
        target=target._meta.db_table,
        id_and_time=_NEW_ID_AND_TIME if source is FollowRequest else "id, created_at",
    )
    follows = _announced(sql.write_owned(statement, keys))
    if follows and source is Follow:
        signals.unfollowed.send(Follow, follows=follows)
    elif follows and target is Follow:
        signals.followed.send(Follow, follows=follows, quiet=source is DormantFollow)
    if follows and source is FollowRequest:
        signals.requests_answered.send(source, keys=[row.key for row in follows], approved=True)
    return len(follows)


def _announced(changed: Iterable[tuple[int, ...]]) -> list[FollowRow]:
    if follows := [FollowRow(*row) for row in changed]:
        signals.relationships_changed.send(
            AbstractFollow, keys=[row.key for row in follows], is_private=False
        )
    return follows


def table_for(
    source: type[AbstractFollow],
    follower: AccountState,
    followee: AccountState,
    *,
    approved: bool = False,
) -> type[AbstractFollow] | None:
    """Where a follow that is now in `source` belongs. `None` means nowhere."""
    states = {follower.state, followee.state}
    if User.State.DELETED in states:
        return None
    if source is FollowRequest and followee.locked and not approved:
        return FollowRequest
    return DormantFollow if User.State.SUSPENDED in states else Follow


def move_by_state(
    source: type[AbstractFollow],
    keys: Collection[FollowKey],
    states: Mapping[int, AccountState],
    *,
    approved: bool = False,
) -> int:
    """Put each of these follows where it belongs, and say how many moved to another table."""
    targets = {
        key: table_for(source, states[key[0]], states[key[1]], approved=approved) for key in keys
    }
    groups = {
        target: [key for key in keys if targets[key] is target]
        for target in (Follow, DormantFollow, None)
        if target is not source
    }
    if source is Follow and groups[DormantFollow]:
        # Through the dormant table, so that the counts are locked and changed once.
        move(Follow, DormantFollow, groups[DormantFollow] + groups[None])
        delete(DormantFollow, groups[None])
        return len(groups[DormantFollow])
    delete(source, groups.pop(None))
    return sum(move(source, target, group) for target, group in groups.items() if target)
