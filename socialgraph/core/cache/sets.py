"""Sorted sets that are filled whole or not at all, so that one which exists is complete."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar
from uuid import uuid4

from socialgraph.core.batches import batched
from socialgraph.core.cache import client, leases, trust
from socialgraph.core.cache.client import COMMAND_SIZE, Call, Script

Scores = Mapping[str, int]

# The server keeps sets as flat lists up to an inbox's size, which saves memory and makes a look-up
# slow. A member that is too long for a list has a set indexed for good.
LONGEST_LIST, _PADDING = 128, "-" * 65


class CachedSet(Protocol):
    TTL_SECONDS: ClassVar[int]

    @property
    def key(self) -> str: ...

    def load(self) -> Scores | None:
        """The members from SQL, or `None` if it is not to be cached. Redis has no empty set."""


S = TypeVar("S", bound=CachedSet)


class Query(Script):
    """Lua that reads sets. It runs only if all of its keys are filled."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.source = f"{_GUARD.source}\n{self.source}"


_GUARD = Script("""
    for _, key in ipairs(KEYS) do
        if redis.call('TYPE', key).ok ~= 'zset' then return false end
    end
""")

_SLICE = Query("return redis.call('ZRANGE', KEYS[1], ARGV[1], ARGV[2], 'WITHSCORES')")

# The size shows that the draft was not evicted between two of its chunks.
_PUBLISH = Script("""
    local key, draft, token, size, ttl = KEYS[1], KEYS[2], ARGV[1], tonumber(ARGV[2]), ARGV[3]
    redis.call('ZREM', draft, ARGV[4])
    if redis.pcall('GET', key) == token and redis.call('ZCARD', draft) == size then
        redis.call('RENAME', draft, key)
        redis.call('EXPIRE', key, ttl)
    else
        redis.call('UNLINK', draft)
    end
""")


class Asked(NamedTuple):
    script: Query
    sets: Sequence[CachedSet]
    arguments: Sequence[str | int]


def query(script: Query, sets: list[CachedSet], *arguments: str | int) -> Any | None:
    """The script's reply, after filling the sets that are missing. `None` means: ask SQL."""
    return query_all(Asked(script, sets, arguments))[0]


def query_all(*asked: Asked) -> list[Any | None]:
    """As `query`, in order and in the same round trips."""
    calls = [each.script([cached.key for cached in each.sets], *each.arguments) for each in asked]
    replies = trust.run(*calls)
    if replies and None in replies:
        sets = {cached.key: cached for each in asked for cached in each.sets}
        fills = [
            step
            for key, token in leases.take(list(sets), "zset").items()
            if (scores := sets[key].load())
            for step in _fill(sets[key], scores, token)
        ]
        replies = trust.run(*fills, *calls)
    return replies[-len(asked) :] if replies else [None] * len(asked)


def _fill(cached: CachedSet, scores: Scores, token: bytes) -> list[Call]:
    draft = f"draft:{uuid4().hex}:{cached.key}"
    calls, padding = [], ["0", _PADDING] if len(scores) > LONGEST_LIST else []
    for chunk in batched(scores.items(), COMMAND_SIZE):
        entries = [part for member, score in chunk for part in (str(score), member)]
        calls.append(Call(["ZADD"], [draft], [*padding, *entries]))
        calls.append(Call(["EXPIRE"], [draft], [leases.LEASE_SECONDS]))
    terms = (token, len(scores), cached.TTL_SECONDS, _PADDING)
    return [*calls, _PUBLISH([cached.key, draft], *terms)]


def stored(sets: Sequence[S]) -> Iterator[tuple[S, dict[str, float]]]:
    """Those of these sets that are filled, each with what it holds. Raises `Unavailable`.

    A large set is read in steps, so a write in between can garble it.
    """
    types = client.run(*[Call(["TYPE"], [cached.key]) for cached in sets])
    for cached, kind in zip(sets, types, strict=True):
        if kind == b"zset" and (scores := _read(cached.key)):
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
