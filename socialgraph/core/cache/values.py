"""Small values, cached as JSON, one to a key."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from socialgraph.core import outbox
from socialgraph.core.cache import client, leases, trust
from socialgraph.core.cache.client import Call, Script

Id = TypeVar("Id")
Value = TypeVar("Value")

TTL_SECONDS = 60 * 60

_STORE = Script("""
    if redis.pcall('GET', KEYS[1]) == ARGV[1] then
        redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3])
    end
""")


class CachedValues(Generic[Id, Value]):
    """One kind of value: `key` names it, `load` reads it from SQL, and `shape` is its type.

    An id that `load` leaves out is left out of the result too, and is not cached.
    """

    def __init__(
        self,
        *,
        key: Callable[[Id], str],
        load: Callable[[Sequence[Id]], Mapping[Id, Value]],
        shape: Any,
    ) -> None:
        self.key = key
        self.load = load
        self._decode: Callable[[bytes], Value] = msgspec.json.Decoder(shape).decode

    def get(self, id: Id) -> Value | None:
        return self.get_many([id]).get(id)

    def get_many(self, ids: Iterable[Id]) -> dict[Id, Value]:
        """One round trip when all are cached. A miss adds two more, and one call of `load`."""
        keys = {id: self.key(id) for id in ids}
        if not keys:
            return {}
        if (replies := trust.run(Call(["MGET"], list(keys.values())))) is None:
            return dict(self.load(list(keys)))
        values, unreadable = self._read(keys, replies[0])
        if unreadable:
            trust.run(*client.unlink(keys[id] for id in unreadable))
        if missing := {id: key for id, key in keys.items() if id not in values}:
            values.update(self._fill(missing))
        return values

    def forget(self, ids: Iterable[Id]) -> None:
        """Drop these values once the write under way commits."""
        outbox.invalidate(map(self.key, ids))

    def find_wrong(self, ids: Sequence[Id]) -> list[Id]:
        """The ids whose cached value is not what SQL holds. Raises `Unavailable`."""
        keys = {id: self.key(id) for id in ids}
        if not keys:
            return []
        cached, unreadable = self._read(keys, client.run(Call(["MGET"], list(keys.values())))[0])
        true = self.load(list(cached)) if cached else {}
        return [*unreadable, *(id for id, value in cached.items() if true.get(id) != value)]

    def _read(
        self, ids: Iterable[Id], stored: Sequence[bytes | None]
    ) -> tuple[dict[Id, Value], list[Id]]:
        values, unreadable = {}, []
        for id, raw in zip(ids, stored, strict=True):
            if raw is not None and not raw.startswith(leases.MARK):
                try:
                    values[id] = self._decode(raw)
                except msgspec.DecodeError:  # Damaged, or in another release's shape.
                    unreadable.append(id)
        return values, unreadable

    def _fill(self, keys: Mapping[Id, str]) -> Mapping[Id, Value]:
        tokens = leases.take(list(keys.values()), "string")
        values = self.load(list(keys))
        stores = [
            _STORE([keys[id]], token, msgspec.json.encode(value), TTL_SECONDS)
            for id, value in values.items()
            if (token := tokens.get(keys[id]))
        ]
        if stores:
            trust.run(*stores)
        return values
