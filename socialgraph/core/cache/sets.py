"""Sorted sets and lists that are filled whole or not at all: one that exists is complete."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, TypeVar
from uuid import uuid4

from socialgraph.core.batches import batched
from socialgraph.core.cache import client, leases, trust
from socialgraph.core.cache.calls import COMMAND_SIZE, Call, Script

Type = Literal["zset", "list"]
Members = Mapping[str, int] | Sequence[int]
"""A sorted set's, with their scores, or a list's."""


class CachedSet(Protocol):
    TYPE: ClassVar[Type]
    TTL_SECONDS: ClassVar[int]

    @property
    def key(self) -> str: ...

    def load(self) -> Members | None:
        """The members from SQL, or `None` if it is not to be cached. Redis has no empty set."""


S = TypeVar("S", bound=CachedSet)


class Query(Script):
    """Lua that reads sets. It runs only if all of its keys are filled."""

    def __init__(self, source: str, *, of: Type = "zset") -> None:
        guard = f"""
    for _, key in ipairs(KEYS) do
        if redis.call('TYPE', key).ok ~= '{of}' then return false end
    end
    """
        super().__init__(guard + source)


_SLICE = Query("return redis.call('ZRANGE', KEYS[1], ARGV[1], ARGV[2], 'WITHSCORES')")
_SIZE = Query("return redis.call('ZCARD', KEYS[1])")
_MEMBERS = Query("return redis.call('ZRANGE', KEYS[1], 0, -1)")
_SCORES = Query("return redis.call('ZMSCORE', KEYS[1], unpack(ARGV))")

# The size shows that the draft was not evicted between two of its chunks.
_PUBLISH = Script("""
    local key, draft, token, measure, size, ttl = KEYS[1], KEYS[2], unpack(ARGV)
    if redis.pcall('GET', key) == token and redis.call(measure, draft) == tonumber(size) then
        redis.call('RENAME', draft, key)
        redis.call('EXPIRE', key, ttl)
    else
        redis.call('UNLINK', draft)
    end
""")


class Asked(NamedTuple):
    script: Query
    sets: Sequence[CachedSet]
    arguments: Sequence[str | bytes | int] = ()


def query(script: Query, sets: list[CachedSet], *arguments: str | int) -> Any | None:
    """The script's reply, after filling the sets that are missing. `None` means: ask SQL."""
    return query_all(Asked(script, sets, arguments))[0]


def query_all(*asked: Asked, ahead: Sequence[Call] = ()) -> list[Any | None]:
    """As `query`, in the same round trips. On one server, the calls `ahead` run first."""
    calls = [
        *ahead,
        *[each.script([cached.key for cached in each.sets], *each.arguments) for each in asked],
    ]
    replies = trust.run(*calls)
    if replies and None in replies[len(ahead) :]:
        sets = {cached.key: cached for each in asked for cached in each.sets}
        fills = [
            step
            for key, token in leases.take({key: each.TYPE for key, each in sets.items()}).items()
            if (members := sets[key].load())
            for step in _fill(sets[key], members, token)
        ]
        replies = trust.run(*fills, *calls)
    return replies[-len(calls) :] if replies else [None] * len(calls)


def _fill(cached: CachedSet, members: Members, token: bytes) -> list[Call]:
    draft = f"draft:{uuid4().hex}:{cached.key}"
    entries: list[Sequence[str | int]]
    if isinstance(members, Mapping):
        add, measure, entries = "ZADD", "ZCARD", [(score, name) for name, score in members.items()]
    else:
        add, measure, entries = "RPUSH", "LLEN", [(id,) for id in members]
    calls = []
    for chunk in batched(entries, COMMAND_SIZE):
        calls.append(Call([add], [draft], list(chain.from_iterable(chunk))))
        calls.append(Call(["EXPIRE"], [draft], [leases.LEASE_SECONDS]))
    terms = (token, measure, len(members), cached.TTL_SECONDS)
    return [*calls, _PUBLISH([cached.key, draft], *terms)]


def among(cached: CachedSet, members: Sequence[bytes]) -> set[bytes] | None:
    """Those of these that are in a sorted set. `None` means: ask SQL."""
    chunks = [Asked(_SCORES, [cached], chunk) for chunk in batched(members, COMMAND_SIZE)]
    replies = query_all(*chunks) if chunks else []
    if None in replies:
        return None
    scores = chain.from_iterable(filter(None, replies))
    return {member for member, score in zip(members, scores, strict=True) if score}


def common(one: CachedSet, other: CachedSet) -> set[bytes] | None:
    """Two sorted sets' intersection, for a cluster: the smaller is looked up in the larger."""
    one_size, other_size = query_all(Asked(_SIZE, [one]), Asked(_SIZE, [other]))
    if one_size is None or other_size is None:
        return None
    smaller, larger = (one, other) if one_size <= other_size else (other, one)
    members = query(_MEMBERS, [smaller])
    return None if members is None else among(larger, members)


def filled(sets: Sequence[S]) -> list[S]:
    """Those of these that the cache holds. Raises `Unavailable`."""
    types = client.run(*[Call(["TYPE"], [cached.key]) for cached in sets])
    return [each for each, held in zip(sets, types, strict=True) if held.decode() == each.TYPE]


def stored(sets: Sequence[S]) -> Iterator[tuple[S, dict[str, float]]]:
    """Those of these sorted sets that are filled, each with what it holds. Raises `Unavailable`.

    A large set is read in steps, so a write in between can garble it.
    """
    for cached in filled(sets):
        if scores := _read(cached.key):
            yield cached, scores


def _read(key: str) -> dict[str, float] | None:
    scores: dict[str, float] = {}
    for start in count(step=COMMAND_SIZE):
        [entries] = client.run(_SLICE([key], start, start + COMMAND_SIZE - 1))
        if entries is None:
            return None
        members = [member.decode(errors="replace") for member in entries[::2]]
        scores |= zip(members, map(float, entries[1::2]), strict=True)
        if len(members) < COMMAND_SIZE:
            break
    return scores
