"""Sorted sets and lists that are filled whole or not at all: one that exists is complete."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, count
from typing import Any, ClassVar, Literal, Protocol, TypeVar
from uuid import uuid4

from core.batches import batched
from core.cache import leases, trust
from core.db.paging import Window
from core.pauses import pause_point
from core.redis import client
from core.redis.calls import COMMAND_SIZE, Call, Script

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


Member = TypeVar("Member", int, bytes)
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

_RANGE = """
    local low, high, size = '(' .. ARGV[1], '(' .. ARGV[2], ARGV[4]
    local found = ARGV[3] == '1'
        and redis.call('ZRANGEBYSCORE', KEYS[1], low, high, 'WITHSCORES', 'LIMIT', 0, size)
        or redis.call('ZREVRANGEBYSCORE', KEYS[1], high, low, 'WITHSCORES', 'LIMIT', 0, size)
"""
_BY_SCORE = Query(_RANGE + "return found")
_FILTERED = Query(
    _RANGE
    + """
    local members, kept = {}, {}
    for i = 1, #found, 2 do members[#members + 1] = found[i] end
    if #members == 0 then return {kept} end
    for i, score in ipairs(redis.call('ZMSCORE', KEYS[2], unpack(members))) do
        if (score ~= false) == (ARGV[5] == '1') then
            kept[#kept + 1] = found[2 * i - 1]
            kept[#kept + 1] = found[2 * i]
        end
    end
    return {kept, #members == tonumber(size) and found[#found] or nil}
    """
)
_COMMON = Query("return redis.call('ZINTER', 2, KEYS[1], KEYS[2])")
_COMMON_SIZE = Query("return redis.call('ZINTERCARD', 2, KEYS[1], KEYS[2])")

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


def query(script: Query, sets: Sequence[CachedSet], *arguments: bytes | int) -> Any | None:
    """The script's reply, after filling the sets that are missing.

    Here and in the readers below, `None` means: ask SQL.
    """
    by_key = {cached.key: cached for cached in sets}
    call = script([cached.key for cached in sets], *arguments)
    replies = trust.run(call)
    if replies == [None]:
        fills = []
        for key, token in leases.take({key: each.TYPE for key, each in by_key.items()}).items():
            members = by_key[key].load()
            pause_point(f"{key.partition(':')[0]} loaded")
            fills += _fill(by_key[key], members, token) if members else []
        replies = trust.run(*fills, call)
    return replies[-1] if replies else None


def size(cached: CachedSet) -> int | None:
    return query(_SIZE, [cached])


def by_score(cached: CachedSet, window: Window) -> dict[int, int] | None:
    """The scores in a window, in its order, each with its member."""
    reply = query(_BY_SCORE, [cached], *window.as_arguments())
    return None if reply is None else _scored(reply)


def filtered(
    cached: CachedSet, other: CachedSet, window: Window, *, inside: bool
) -> tuple[dict[int, int], int | None] | None:
    """As `by_score`, for those members that are in another set, or that are not.

    It also gives the score to go on from, unless the first set ended in this window. In a cluster
    no command reaches both sets, so there it takes a step for each: 11% slower on common follows.
    """
    if not client.may_be_cluster():
        reply = query(_FILTERED, [cached, other], *window.as_arguments(), int(inside))
        return reply and (_scored(reply[0]), int(float(reply[1])) if reply[1:] else None)
    walked = by_score(cached, window)
    if walked is None or (found := among(other, walked.values())) is None:
        return None
    kept = {score: member for score, member in walked.items() if (member in found) == inside}
    return kept, list(walked)[-1] if len(walked) == window.size else None


def among(cached: CachedSet, members: Iterable[Member]) -> set[Member] | None:
    """Those of these that are in a sorted set."""
    found: set[Member] = set()
    for chunk in batched(members, COMMAND_SIZE):
        if (scores := query(_SCORES, [cached], *chunk)) is None:
            return None
        found.update(compress(chunk, scores))
    return found


def common(one: CachedSet, other: CachedSet) -> Collection[bytes] | None:
    """Two sorted sets' intersection. In a cluster, the smaller is looked up in the larger."""
    if not client.may_be_cluster():
        return query(_COMMON, [one, other])
    if (one_size := size(one)) is None or (other_size := size(other)) is None:
        return None
    smaller, larger = (one, other) if one_size <= other_size else (other, one)
    members = query(_MEMBERS, [smaller])
    return None if members is None else among(larger, members)


def common_size(one: CachedSet, other: CachedSet) -> int | None:
    if not client.may_be_cluster():
        return query(_COMMON_SIZE, [one, other])
    members = common(one, other)
    return None if members is None else len(members)


def _scored(reply: Sequence[bytes]) -> dict[int, int]:
    return dict(zip(map(int, map(float, reply[1::2])), map(int, reply[::2]), strict=True))


def _fill(cached: CachedSet, members: Members, token: bytes) -> list[Call]:
    draft = f"draft:{uuid4().hex}:{cached.key}"
    items: list[Sequence[str | int]]
    if isinstance(members, Mapping):
        add, measure, items = "ZADD", "ZCARD", [(score, name) for name, score in members.items()]
    else:
        add, measure, items = "RPUSH", "LLEN", [(id,) for id in members]
    calls = []
    for chunk in batched(items, COMMAND_SIZE):
        calls.append(Call([add], [draft], list(chain.from_iterable(chunk))))
        calls.append(Call(["EXPIRE"], [draft], [leases.LEASE_SECONDS]))
    terms = (token, measure, len(members), cached.TTL_SECONDS)
    return [*calls, _PUBLISH([cached.key, draft], *terms)]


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
        [items] = client.run(_SLICE([key], start, start + COMMAND_SIZE - 1))
        if items is None:
            return None
        members = [member.decode(errors="replace") for member in items[::2]]
        scores |= zip(members, map(float, items[1::2]), strict=True)
        if len(members) < COMMAND_SIZE:
            break
    return scores
