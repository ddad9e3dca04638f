"""The advisory locks that put writes in order. Each lasts until its transaction ends."""

from collections.abc import Iterable
from zlib import crc32

from core.db import sql

_ACCOUNT, _QUOTA, _PAIR, _TURN, NOTIFICATIONS = 1, 2, 3, 4, 5
# Accounts share this many locks, so that a batch over any number of them fits PostgreSQL's lock
# table. Two accounts on one stripe delay each other only while one is held exclusively.
STRIPES = 256

_ACQUIRE = """
    SELECT CASE WHEN alone THEN pg_advisory_xact_lock(space, key)
                ELSE pg_advisory_xact_lock_shared(space, key) END
    FROM unnest((SELECT %s::int[]), (SELECT %s::int[]), (SELECT %s::bool[]))
    AS wanted (space, key, alone)
"""


def acquire(
    *,
    shared: Iterable[int] = (),
    exclusive: Iterable[int] = (),
    quotas: Iterable[int] = (),
    pairs: Iterable[tuple[int, int]] = (),
) -> None:
    """Lock accounts, their quotas and pairs of them, in the one order that rules out a deadlock.

    Every write holds at least a shared lock on each account whose rows it adds or removes, so an
    exclusive lock holds an account still. One that counts towards a limit also holds that account's
    quota. Call this once in a transaction, before any row is locked.
    """
    wanted = {(_ACCOUNT, id % STRIPES): False for id in shared}
    wanted |= {(_ACCOUNT, id % STRIPES): True for id in exclusive}
    wanted |= {(_QUOTA, id % 2**31): True for id in quotas}
    wanted |= {(_PAIR, crc32(b"%d:%d" % (min(pair), max(pair))) >> 1): True for pair in pairs}
    if wanted:
        sql.prepared(
            _ACQUIRE, sql.id_columns((*lock, alone) for lock, alone in sorted(wanted.items()))
        )


def take_turn(task: str) -> None:
    """Let one transaction at a time do this task. The caller minds the order of its locks."""
    sql.execute(f"SELECT {turn_call(task)}")


def turn_call(task: str) -> str:
    """The SQL that takes a turn, for a statement that does more."""
    return f"pg_advisory_xact_lock({_TURN}, {crc32(task.encode()) >> 1})"


def try_turn(task: str) -> bool:
    """As `take_turn`, but says no instead of waiting."""
    statement = "SELECT pg_try_advisory_xact_lock(%s, %s)"
    return bool(sql.rows(statement, [_TURN, crc32(task.encode()) >> 1])[0][0])


def try_one_of(turns: int, task: str) -> bool:
    """As `try_turn`, for a task that so many transactions may do at once."""
    return any(try_turn(f"{task} {number}") for number in range(turns))
