from collections import defaultdict
from collections.abc import Mapping, Sequence

from accounts.counts.services import Versions
from core import outbox
from core.redis.calls import Script
from follows.index.sets import VERSION_MEMBER, Followers, Following, FollowSet
from follows.signals import FollowRow

# Changes reach Redis in any order, so only the next version is applied. Anything else deletes the
# key: a gap, a change that comes late, or a lease whose reader may have missed this one.
_CHANGE = Script(f"""
    local key, version, command = KEYS[1], tonumber(ARGV[1]), ARGV[2]
    local score = redis.pcall('ZSCORE', key, '{VERSION_MEMBER}')
    local held = type(score) == 'string' and -1 - tonumber(score)
    if held == version - 1 then
        redis.call(command, key, unpack(ARGV, 3))
        redis.call('ZINCRBY', key, -1, '{VERSION_MEMBER}')
    else
        redis.call('UNLINK', key)
    end
""")


def update_sets(
    follows: Sequence[FollowRow], versions: Mapping[int, Versions], *, added: bool
) -> None:
    """Once the write commits, bring each set that these follows are in to its new version."""
    changes: defaultdict[FollowSet, list[int]] = defaultdict(list)
    for id, follower_id, followee_id in follows:
        changes[Following(follower_id)] += [id, followee_id] if added else [followee_id]
        changes[Followers(followee_id)] += [id, follower_id] if added else [follower_id]
    command = "ZADD" if added else "ZREM"
    for changed, arguments in changes.items():
        version = getattr(versions[changed.account_id], changed.NAME)
        if version is None:
            outbox.invalidate([changed.key])
        else:
            outbox.update(_CHANGE([changed.key], version, command, *arguments))
