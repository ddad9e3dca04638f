"""Loads follows in bulk, on a site that may be live.

The edges are copied into temporary tables and merged in SQL, so memory stays flat. One transaction
checks them all, makes the new accounts and stores the follows among those, which are in no cache
and need no lock. Follows that touch an earlier account come after it, in short writes.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import msgspec
from django.db import connection, transaction

from accounts.counts import services as counts
from accounts.profiles import former_names
from core import outbox
from core.batches import batched
from core.db import indexes, sql
from core.errors import Refused
from core.pauses import pause_point
from follows.models import Follow
from follows.relations import importing
from follows.relations.importing import ImportedFollow, Obstacle
from follows.signals import follows_imported, import_finished
from socialgraph.portability.edges.obstacles import drop_obstructed

STEPS = ("Reading", "Matching accounts", "Storing follows", "Counting", "Joining the site")
READING, MATCHING, STORING, COUNTING, JOINING = STEPS


class NamedEdge(NamedTuple):
    follower: str
    followee: str
    created_at: datetime | None = None


@dataclass(frozen=True)
class Summary:
    accounts: int
    new_accounts: int
    follows: int
    new_follows: int
    self_loops: int
    duplicates: int
    skipped: dict[Obstacle, int]


_PREPARE = """
    SET LOCAL work_mem = '32MB';
    CREATE TEMP TABLE edge (
        place bigint GENERATED ALWAYS AS IDENTITY (CACHE 10000),
        follower text COLLATE "C", followee text COLLATE "C", created_at timestamptz
    );
    CREATE TEMP TABLE node (
        key text COLLATE "C", name text, place bigint, id bigint, is_new bool DEFAULT true
    );
    CREATE TEMP TABLE wanted (
        follower_id bigint, followee_id bigint, created_at timestamptz, place bigint
    );
"""
_CLEAN_UP = "DROP TABLE IF EXISTS edge, node, wanted, held, numbered"
# An account is spelled as it was first met.
_FIND_NODES = """
    ANALYZE edge;
    INSERT INTO node (key, name, place)
    SELECT DISTINCT ON (upper(name)) upper(name), name, min(place) FROM (
        SELECT follower, 2 * place FROM edge UNION ALL SELECT followee, 2 * place + 1 FROM edge
    ) AS mention (name, place)
    GROUP BY name ORDER BY upper(name), min(place);
    ANALYZE node;
    UPDATE node SET id = account.id, is_new = false
    FROM account WHERE upper(username) = key COLLATE "default";
"""
_SIGNED_UP = """
    SELECT username FROM node JOIN account USING (id)
    WHERE email <> '' OR left(password, 1) NOT IN ('', '!') OR is_topic OR is_for_members
    ORDER BY place LIMIT 5
"""
_NEW_AMONG = "SELECT name FROM node WHERE is_new AND lower(name) = ANY(%s) LIMIT 1"
# A password that starts with "!" is Django's mark for none.
_MAKE_ACCOUNTS = """
    WITH made AS (
        INSERT INTO account (username, password, is_superuser)
        SELECT name, '!', false FROM node WHERE is_new ORDER BY place
        ON CONFLICT DO NOTHING RETURNING id, username
    )
    UPDATE node SET id = made.id FROM made WHERE name = username;
    ANALYZE node;
"""
_PRETEND_ACCOUNTS = "UPDATE node SET id = -place WHERE is_new; ANALYZE node"
_UNMADE = "SELECT name FROM node WHERE id IS NULL LIMIT 1"
_DELETED = """
    SELECT name FROM node LEFT JOIN account USING (id)
    WHERE NOT is_new AND (state IS NULL OR state = 'deleted') LIMIT 1
"""
_WANTED = """
    WITH directed AS (
        SELECT follower.id AS follower_id, followee.id AS followee_id, created_at, edge.place
        FROM edge
        JOIN node AS follower ON follower.key = upper(edge.follower)
        JOIN node AS followee ON followee.key = upper(edge.followee)
        WHERE follower.id <> followee.id
    )
    INSERT INTO wanted
    SELECT follower_id, followee_id, coalesce(min(created_at), now()), min(place) FROM (
        SELECT * FROM directed UNION ALL
        SELECT followee_id, follower_id, created_at, place FROM directed WHERE %s
    ) AS both_ways GROUP BY follower_id, followee_id
"""
_OLD = "(SELECT id FROM node WHERE NOT is_new)"
# Ids order the lists, so they are handed out in order of time, whenever each is stored.
_NUMBER = f"""
    CREATE TEMP TABLE numbered AS SELECT follower_id, followee_id,
        nextval((SELECT pg_get_serial_sequence('follow', 'id')::regclass)) AS id, created_at, waits
    FROM (
        SELECT *, follower_id IN {_OLD} OR followee_id IN {_OLD} AS waits
        FROM wanted ORDER BY created_at, place
    ) AS ordered
"""
_WAITING = "SELECT follower_id, followee_id, id, created_at FROM numbered WHERE waits ORDER BY id"
_STORE = """
    INSERT INTO follow (follower_id, followee_id, id, created_at)
    SELECT follower_id, followee_id, id, created_at FROM numbered WHERE NOT waits
"""
# A copy, since `follow` may be on shards, which no temporary table can be joined to row by row.
_FIND_HELD = """
    CREATE TEMP TABLE held AS WITH old AS MATERIALIZED (
        SELECT DISTINCT follower_id FROM wanted JOIN node ON id = follower_id WHERE NOT is_new
    )
    SELECT follower_id, followee_id, false AS is_request FROM follow NATURAL JOIN old
    UNION ALL SELECT follower_id, followee_id, false FROM dormant_follow NATURAL JOIN old
    UNION ALL SELECT follower_id, followee_id, true FROM follow_request NATURAL JOIN old;
    ANALYZE wanted, held;
"""
_DROP_EXISTING = """
    DELETE FROM wanted USING held WHERE NOT is_request
    AND (wanted.follower_id, wanted.followee_id) = (held.follower_id, held.followee_id)
"""
_GAINED = "SELECT {} AS id, count(*) AS {} FROM numbered WHERE NOT waits GROUP BY 1"
_GAINS = f"""
    SELECT id, coalesce(followers, 0), coalesce(following, 0) FROM node
    LEFT JOIN ({_GAINED.format("followee_id", "followers")}) AS gained USING (id)
    LEFT JOIN ({_GAINED.format("follower_id", "following")}) AS begun USING (id)
    WHERE is_new
"""


def load_edges(
    edges: Iterable[NamedEdge],
    *,
    undirected: bool = False,
    merge: bool = False,
    on_step: Callable[[str], object] = lambda step: None,
) -> Summary:
    """Store these follows and the accounts they name. A repeat adds only what is missing.

    Raises `Refused`, with nothing stored, for a bad edge, or if a name belongs to a person who
    signed up and `merge` does not allow that.
    """
    # In a file, since behind a pooler a temporary table does not outlast its transaction.
    with TemporaryFile() as waiting:
        with outbox.atomic(outbox.SITE):
            _read_and_match(edges, on_step)
            _check_accounts(merge=merge)
            sql.execute(_MAKE_ACCOUNTS)
            _refuse_unsettled(_UNMADE)
            on_step(STORING)
            summary = _choose_follows(undirected=undirected)
            sql.execute(_NUMBER)
            left = _set_aside(waiting)
            with indexes.rebuilt_after(Follow, summary.new_follows - left):
                sql.execute(_STORE)
            on_step(COUNTING)
            counts.create_in_bulk(_GAINS)
            if summary.new_accounts:
                follows_imported.send(Follow)
            sql.execute(_CLEAN_UP)
            pause_point("import about to commit")
        on_step(JOINING)
        summary = _join_site(waiting, replace(summary, new_follows=summary.new_follows - left))
    if summary.new_follows:
        with outbox.atomic(outbox.SITE):
            import_finished.send(Follow)
    # Reads need the tables' new sizes, and their indexes to be enough, now and not a minute later.
    vacuum = "" if connection.in_atomic_block else "VACUUM "
    sql.execute(f"{vacuum}ANALYZE account, user_stat, follow")
    return summary


@transaction.atomic
def preview_edges(
    edges: Iterable[NamedEdge],
    *,
    undirected: bool = False,
    merge: bool = False,
    on_step: Callable[[str], object] = lambda step: None,
) -> Summary:
    """What `load_edges` would give or raise now. It stores nothing and locks no account."""
    _read_and_match(edges, on_step)
    _check_accounts(merge=merge)
    sql.execute(_PRETEND_ACCOUNTS)
    summary = _choose_follows(undirected=undirected)
    sql.execute(_CLEAN_UP)
    return summary


def _read_and_match(edges: Iterable[NamedEdge], on_step: Callable[[str], object]) -> None:
    """Copy the edges into `edge`, and their names into `node` with the ids of those that exist."""
    on_step(READING)
    sql.execute(_PREPARE)
    sql.copy("edge (follower, followee, created_at)", edges)
    on_step(MATCHING)
    sql.execute(_FIND_NODES)


def _check_accounts(*, merge: bool) -> None:
    if not merge and (taken := [name for (name,) in sql.rows(_SIGNED_UP)]):
        raise Refused(
            f"People have signed up under names in this list ({', '.join(taken)}). "
            "Give --merge to add these follows to their accounts."
        )
    if kept := sql.rows(_NEW_AMONG, [list(former_names.kept().values_list("name", flat=True))]):
        raise Refused(f"The name {kept[0][0]} was given up lately, and is kept for its account.")
    _refuse_unsettled(_DELETED)


def _refuse_unsettled(statement: str) -> None:
    if changed := sql.rows(statement):
        raise Refused(f"The account {changed[0][0]} is being made or deleted. Try again shortly.")


def _set_aside(file: IO[bytes]) -> int:
    """Write the follows that touch an earlier account, a batch to a line, and say how many."""
    count = 0
    for batch in batched(sql.stream(_WAITING), importing.BATCH):
        file.write(msgspec.json.encode(batch) + b"\n")
        count += len(batch)
    file.seek(0)
    return count


def _join_site(waiting: IO[bytes], summary: Summary) -> Summary:
    """The site may have changed since they were checked, so each batch checks again."""
    stored, skipped = 0, Counter[Obstacle]()
    for line in waiting:
        new, stopped = importing.add_follows(msgspec.json.decode(line, type=list[ImportedFollow]))
        stored, skipped = stored + new, skipped + stopped
    return replace(
        summary,
        follows=summary.follows - skipped.total(),
        new_follows=summary.new_follows + stored,
        skipped=dict(Counter(summary.skipped) + skipped),
    )


def _choose_follows(*, undirected: bool) -> Summary:
    """Leave in `wanted` the follows that are new and allowed."""
    wanted = sql.execute(_WANTED, [undirected])
    sql.execute(_FIND_HELD)
    existing = sql.execute(_DROP_EXISTING)
    skipped = drop_obstructed()
    [(accounts, new_accounts)] = sql.rows(
        "SELECT count(*), count(*) FILTER (WHERE is_new) FROM node"
    )
    [(rows, self_loops)] = sql.rows(
        "SELECT count(*), count(*) FILTER (WHERE upper(follower) = upper(followee)) FROM edge"
    )
    duplicates = rows - self_loops - (wanted // 2 if undirected else wanted)
    follows = wanted - sum(skipped.values())
    new_follows = follows - existing
    return Summary(accounts, new_accounts, follows, new_follows, self_loops, duplicates, skipped)
