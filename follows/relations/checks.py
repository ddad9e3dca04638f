from collections.abc import Iterator, Sequence
from contextlib import suppress

from accounts.counts.checks import wrong_counts
from follows.models import Follow
from follows.relations.pairs import KEY_PATTERN, PAIRS, Pair, pair_in_key
from socialgraph.core.cache import client
from socialgraph.core.differences import Difference, wrong_values


def wrong_follow_counts(account_ids: Sequence[int]) -> Iterator[Difference]:
    yield from wrong_counts(account_ids, "followers", Follow.objects.all(), "followee_id")
    yield from wrong_counts(account_ids, "following", Follow.objects.all(), "follower_id")


def cached_pairs(cursor: int) -> tuple[int, list[Pair]]:
    """One step through the pair keys. SQL could not list them: most stand for no row at all."""
    cursor, keys = client.scan(KEY_PATTERN, cursor)
    pairs = []
    for key in keys:
        with suppress(ValueError):  # No reader would ask for a key of another form.
            pairs.append(pair_in_key(key))
    return cursor, pairs


def wrong_pairs(pairs: Sequence[Pair]) -> Iterator[Difference]:
    return wrong_values(PAIRS, pairs, account_id=lambda pair: pair.low)
