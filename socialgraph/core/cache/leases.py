"""A lease is what stops a slow reader from putting an old value back.

A reader that misses takes a token from under the key itself, *then* reads SQL, and stores only if
the token is still there. Writers delete the key, and the token with it. Readers that miss together
share one token: all that matters is that it lay there from before their read until their store.
"""

from collections.abc import Sequence
from typing import Literal
from uuid import uuid4

from socialgraph.core.cache import trust
from socialgraph.core.cache.client import Script

MARK = b"lease:"
LEASE_SECONDS = 30

# Anything there that is neither a lease nor of the key's own type would block the fill for good.
_TAKE = Script("""
    local key, mark, own_type = KEYS[1], ARGV[3], ARGV[4]
    local kind = redis.call('TYPE', key).ok
    if kind == 'string' and redis.call('GETRANGE', key, 0, #mark - 1) == mark then
        return redis.call('GET', key)
    elseif kind ~= own_type then
        redis.call('SET', key, ARGV[1], 'EX', ARGV[2])
        return ARGV[1]
    end
""")


def take(keys: Sequence[str], own_type: Literal["string", "zset"]) -> dict[str, bytes]:
    """A token for each of these keys that still waits to be filled."""
    token = MARK + uuid4().hex.encode()
    replies = trust.run(*[_TAKE([key], token, LEASE_SECONDS, MARK, own_type) for key in keys])
    return {key: reply for key, reply in zip(keys, replies or [], strict=False) if reply}
