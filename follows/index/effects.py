from collections import defaultdict
from collections.abc import Mapping, Sequence

from accounts.counts.services import Versions
from follows.index.sets import VERSION_MEMBER, Followers, Following, FollowSet
from follows.signals import Edge
from socialgraph.core import outbox, shards
from socialgraph.core.cache.calls import Script

# Changes reach Redis in any order. The next version is applied and an older one is ignored.
# Anything else deletes the key: a gap, or a lease whose reader may have missed this change. Shards
# share no snapshot, so there a set may lack a change that its version counts, and none is ignored.
_CHANGE = Script(f"""
    local key, version, command, sharded = KEYS[1], tonumber(ARGV[1]), ARGV[2], ARGV[3] == '1'
    local score = redis.pcall('ZSCORE', key, '{VERSION_MEMBER}')
    local held = type(score) == 'string' and -1 - tonumber(score)
    if held == version - 1 then
        redis.call(command, key, unpack(ARGV, 4))
        redis.call('ZINCRBY', key, -1, '{VERSION_MEMBER}')
    elseif not held or held < version or sharded then
        redis.call('UNLINK', key)
    end
""")


def update(edges: Sequence[Edge], versions: Mapping[int, Versions], *, added: bool) -> None:
    """Once the write commits, bring each set that these edges are in to its new version."""
    entries: defaultdict[FollowSet, list[int]] = defaultdict(list)
    for id, follower_id, followee_id in edges:
        entries[Following(follower_id)] += [id, followee_id] if added else [followee_id]
        entries[Followers(followee_id)] += [id, follower_id] if added else [follower_id]
    terms = ("ZADD" if added else "ZREM", int(shards.in_use()))
    for changed, arguments in entries.items():
        version = getattr(versions[changed.account_id], changed.NAME)
        if version is None:
            outbox.invalidate([changed.key])
        else:
            outbox.update(_CHANGE([changed.key], version, *terms, *arguments))
