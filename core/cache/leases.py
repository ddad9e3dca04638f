"""A lease is what stops a slow reader from putting an old value back.

A reader that misses takes a token from under the key itself, *then* reads SQL, and stores only if
the token is still there. Writers delete the key, and the token with it. Readers that miss together
share one token: all that matters is that it lay there from before their read until their store.
"""

from collections.abc import Mapping
from itertools import chain
from uuid import uuid4

from core.batches import batched
from core.cache import trust
from core.redis.calls import COMMAND_SIZE, Script

MARK = b"lease:"
LEASE_SECONDS = 30

# Anything there that is neither a lease nor of the key's own type would block the fill for good.
_TAKE = Script(
    """
    local token, seconds, mark = unpack(ARGV, 1, 3)
    local tokens = {}
    for i, key in ipairs(KEYS) do
        local held = redis.pcall('SET', key, token, 'EX', seconds, 'NX', 'GET')
        if not held or (type(held) == 'string' and held:sub(1, #mark) == mark) then
            tokens[i] = held or token
        else
            local is_foreign = redis.call('TYPE', key).ok ~= ARGV[3 + i]
            tokens[i] = is_foreign and redis.call('SET', key, token, 'EX', seconds) and token
        end
    end
    return tokens
    """,
    per_key=1,
)


def take(types: Mapping[str, str]) -> dict[str, bytes]:
    """A token for each of these keys that still waits to be filled with its Redis type."""
    terms = (MARK + uuid4().hex.encode(), LEASE_SECONDS, MARK)
    batches = batched(types, COMMAND_SIZE)
    replies = trust.run(*[_TAKE(keys, *terms, *(types[key] for key in keys)) for keys in batches])
    tokens = zip(types, chain.from_iterable(replies or []), strict=False)
    return {key: token for key, token in tokens if token}
