"""Sixteen clients follow one account, each waiting 20 ms before its commit, as on a slow disk."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from django.conf import settings
from django.db import connection, transaction

from accounts.counts.selectors import read_counts
from accounts.models import User
from follows.models import Follow
from follows.relations.services import follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges

CLIENTS = 16
FOLLOWS_EACH = 40
DELAY_SECONDS = 0.02
ROUNDS = 3
HOT_FROM = {"one row": 10**9, "buckets": 1}

_ready = multiprocessing.Barrier(CLIENTS)


def run(scale: float) -> bool:
    fans = CLIENTS * max(round(FOLLOWS_EACH * scale), 1)
    load_edges(NamedEdge(f"fan{n}", f"fan{n}") for n in range(fans))
    fan_ids = list(User.objects.values_list("pk", flat=True))
    rates: dict[str, list[float]] = {kind: [] for kind in HOT_FROM}
    exact = True
    for number in range(ROUNDS):
        for kind, threshold in HOT_FROM.items():
            settings.SOCIALGRAPH_HOT_FOLLOWERS = threshold
            star_id = User.objects.create_user(f"star{number}_{threshold}").pk
            rates[kind].append(fans / _seconds_to_follow(star_id, fan_ids))
            counts = read_counts([star_id])[star_id]
            assert counts.is_hot == (kind == "buckets")
            exact &= counts.followers == Follow.objects.filter(followee=star_id).count() == fans

    for kind, measured in rates.items():
        print(f"{kind}: {', '.join(f'{rate:.0f}' for rate in measured)} follows a second")
    ratio = median(rates["buckets"]) / median(rates["one row"])
    print(f"ratio of the medians: {ratio:.1f}\nevery count exact: {exact}")
    return exact and ratio >= 3


def _seconds_to_follow(star_id: int, fan_ids: list[int]) -> float:
    connection.close()  # Before the fork.
    with ProcessPoolExecutor(CLIENTS, multiprocessing.get_context("fork")) as pool:
        shares = [fan_ids[n::CLIENTS] for n in range(CLIENTS)]
        starts, ends = zip(*pool.map(_follow_slowly, [star_id] * CLIENTS, shares), strict=True)
    return float(max(ends) - min(starts))


def _follow_slowly(star_id: int, fan_ids: list[int]) -> tuple[float, float]:
    connection.ensure_connection()  # Starting up is not what is measured.
    _ready.wait()
    started = time.monotonic()
    for fan_id in fan_ids:
        with transaction.atomic():
            follow(follower_id=fan_id, followee_id=star_id)
            time.sleep(DELAY_SECONDS)
    return started, time.monotonic()
