"""Questions to the index. Redis answers them when it can, and SQL otherwise.

Candidates map follow ids, which are the cursors, to account ids.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from follows.index.sets import Following, FollowSet
from follows.models import Follow
from socialgraph.core.cache import sets
from socialgraph.core.paging import Window

# How many members one command looks up in another set, so that none holds the server for long.
PROBE_SIZE = 500

_RANGE = """
    local function range(key, above, below, ascending, size)
        local low, high = '(' .. above, '(' .. below
        if ascending == '1' then
            return redis.call('ZRANGEBYSCORE', key, low, high, 'WITHSCORES', 'LIMIT', 0, size)
        end
        return redis.call('ZREVRANGEBYSCORE', key, high, low, 'WITHSCORES', 'LIMIT', 0, size)
    end
"""
_MEMBERS = sets.Query(_RANGE + "return range(KEYS[1], unpack(ARGV))")
# Walks one stretch of the first set. Returns the entries that are in the second set too, and the
# score at which the stretch ended, unless the first set ended with it.
_COMMON = sets.Query(
    _RANGE
    + """
    local entries, members, kept = range(KEYS[1], unpack(ARGV)), {}, {}
    for i = 1, #entries, 2 do members[#members + 1] = entries[i] end
    if #members == 0 then return {kept} end
    for i, score in ipairs(redis.call('ZMSCORE', KEYS[2], unpack(members))) do
        if score then
            kept[#kept + 1] = entries[2 * i - 1]
            kept[#kept + 1] = entries[2 * i]
        end
    end
    return {kept, #members == tonumber(ARGV[4]) and entries[#entries] or nil}
    """
)
# Less one: both sets hold the version member.
_COMMON_SIZE = sets.Query("return redis.call('ZINTERCARD', 2, KEYS[1], KEYS[2]) - 1")
_SCORES = sets.Query("return redis.call('ZMSCORE', KEYS[1], unpack(ARGV))")


def members(of: FollowSet, window: Window) -> dict[int, int]:
    entries = sets.query(_MEMBERS, [of], *window.as_arguments())
    return window.of_rows(of.rows(), of.MEMBER) if entries is None else _candidates(entries)


def among(of: FollowSet, account_ids: Collection[int]) -> set[int]:
    """Which of these accounts, `PROBE_SIZE` at most, are in the set."""
    if not account_ids:
        return set()
    scores = sets.query(_SCORES, [of], *account_ids)
    if scores is None:
        rows = of.rows().filter(**{f"{of.MEMBER}__in": account_ids})
        return set(rows.values_list(of.MEMBER, flat=True))
    return {id for id, score in zip(account_ids, scores, strict=True) if score}


def common(ordered: Following, other: FollowSet, window: Window) -> dict[int, int]:
    """The members of both sets, in the order of the first, whose size bounds the work."""
    found: dict[int, int] = {}
    stretch = replace(window, size=PROBE_SIZE)
    while len(found) < window.size:
        reply = sets.query(_COMMON, [ordered, other], *stretch.as_arguments())
        if reply is None:
            return window.of_rows(_common_rows(ordered, other), ordered.MEMBER)
        entries, *ended_at = reply
        found |= _candidates(entries)
        if not ended_at:
            break
        stretch = stretch.after(int(float(ended_at[0])))
    return {id: found[id] for id in window.of_ids(found)}


def common_size(ordered: Following, other: FollowSet) -> int:
    size: int | None = sets.query(_COMMON_SIZE, [ordered, other])
    return _common_rows(ordered, other).count() if size is None else size


def _common_rows(ordered: Following, other: FollowSet) -> QuerySet[Follow]:
    """In two steps, since the two lists may be on different shards."""
    followee_ids = list(ordered.rows().values_list(ordered.MEMBER, flat=True))
    both = other.rows().filter(**{f"{other.MEMBER}__in": followee_ids})
    return ordered.rows().filter(followee_id__in=list(both.values_list(other.MEMBER, flat=True)))


def _candidates(entries: Sequence[bytes]) -> dict[int, int]:
    scored = zip(entries[::2], entries[1::2], strict=True)
    return {int(float(score)): int(member) for member, score in scored}
