from collections.abc import Iterator, Mapping, Sequence

from accounts.counts.selectors import read_counts
from core.cache import sets
from core.differences import Difference, wrong_key
from follows.index.sets import Followers, Following, FollowSet

NAMED_MEMBERS = 5


def wrong_sets(account_ids: Sequence[int]) -> Iterator[Difference]:
    both_sides = [side(id) for id in account_ids for side in (Following, Followers)]
    for cached, held in sets.stored(both_sides):
        if held != (true := cached.load() or {}) and not _is_unread(cached):
            yield wrong_key(cached.account_id, cached.key, _describe(held, true))


def _is_unread(cached: FollowSet) -> bool:
    """A corrected count can make an account hot, and leave a set that nobody asks for."""
    counts = read_counts([cached.account_id]).get(cached.account_id)
    return isinstance(cached, Followers) and counts is not None and counts.is_hot


def _describe(held: Mapping[str, float], true: Mapping[str, int]) -> str:
    faults = {
        "missing": true.keys() - held.keys(),
        "stray": held.keys() - true.keys(),
        "misplaced": {name for name in true.keys() & held.keys() if held[name] != true[name]},
    }
    return "; ".join(
        f"{len(members)} {fault} ({', '.join(sorted(members)[:NAMED_MEMBERS])})"
        for fault, members in faults.items()
        if members
    )
