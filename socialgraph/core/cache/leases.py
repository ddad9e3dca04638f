"""A lease is what stops a slow reader from putting an old value back.

A reader that misses takes a token from under the key itself, *then* reads SQL, and stores only if
the token is still there. Writers delete the key, and the token with it. Readers that miss together
share one token: all that matters is that it lay there from before their read until their store.
"""

from collections.abc import Sequence
from uuid import uuid4

from socialgraph.core.cache import trust
from socialgraph.core.cache.client import Script

MARK = b"lease:"
LEASE_SECONDS = 30

_TAKE = Script("""
    redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', ARGV[2])
    return redis.call('TYPE', KEYS[1]).ok == 'string' and redis.call('GET', KEYS[1])
""")


def take(keys: Sequence[str]) -> dict[str, bytes]:
    """A token for each of these keys that still waits to be filled."""
    token = MARK + uuid4().hex.encode()
    replies = trust.run(*[_TAKE([key], token, LEASE_SECONDS) for key in keys]) or []
    held = zip(keys, replies, strict=False)
    return {key: reply for key, reply in held if reply and reply.startswith(MARK)}
