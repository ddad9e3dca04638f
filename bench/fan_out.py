"""Posts pushed to full inboxes by the real worker, beside a call for each inbox and the floor."""

import os
import subprocess
import time
from statistics import median
from urllib.parse import urlsplit

import redis
from django.conf import settings

from bench.support import site
from bench.support.memory import peak_mb
from bench.support.parts import Part
from core.db import sql
from core.db.paging import Window
from core.models import Outbox, Queue
from feeds.models import Post
from feeds.posts.services.publishing import publish
from feeds.timelines.home.inboxes import SPARE_SHARE, Inbox, push
from follows.index.sets import Followers
from socialgraph.embedded import programs
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts

FOLLOWERS, POSTS, ROUNDS = 9_000, 10, 5
EACH, ZADD, RPUSH = "a call for each follower", "valkey-benchmark, ZADD", "valkey-benchmark, RPUSH"
TARGETS = {EACH: 10, ZADD: 0.5}
LARGEST_INBOX_BYTES = 12 * 1024
# As long as a post's id, and above any. valkey-benchmark fills in twelve digits.
NEW_ID, RANDOM_NEW_ID = 9 * 10**15, "9000__rand_int__"
SEQUENCE = "pg_get_serial_sequence('post', 'id')"
WORKER = "--queues=fanout"


def run(scale: float) -> bool:
    cache, posts = redis.Redis.from_url(os.environ["CACHE_URL"]), max(round(POSTS * scale), 1)
    (star_id, _), (small_id, _) = site.token_of("star"), site.token_of("small")
    load_edges(NamedEdge(f"n{n}", "star") for n in range(FOLLOWERS))
    load_edges(NamedEdge(f"n{n}", "small") for n in range(FOLLOWERS // 10))
    keys = _fill_inboxes(cache, star_id)
    cache.config_set("maxmemory", "0")
    rates: dict[str, list[float]] = {name: [] for name in ("socialgraph", EACH, ZADD, RPUSH)}
    with site.workers() as workers:
        site.wait_for_empty_outbox()
        _through_celery(workers, small_id, 1)
        mb_at_a_tenth = peak_mb(WORKER)
        for _ in range(ROUNDS):
            rates["socialgraph"].append(FOLLOWERS / _through_celery(workers, star_id, posts))
            with site.paused(workers):
                copies = _as_sorted_sets(cache, keys)
                rates[EACH].append(_call_for_each(cache, copies))
                number = FOLLOWERS * posts
                rates[ZADD].append(_floor(number, "ZADD", f"-{RANDOM_NEW_ID}", RANDOM_NEW_ID))
                for key, copy in zip(keys, copies, strict=True):
                    cache.copy(key, copy, replace=True)
                rates[RPUSH].append(_floor(number, "RPUSH", str(NEW_ID)))
        mb = peak_mb(WORKER)
    newest_id = Post.objects.latest("pk").pk
    assert all(cache.lindex(key, -1) == b"%d" % newest_id for key in keys)
    shares = [cache.llen(key) / settings.SOCIALGRAPH_INBOX_SIZE for key in keys]
    assert 1 - SPARE_SHARE <= min(shares) <= max(shares) <= 1

    ratios = {name: median(rates["socialgraph"]) / median(each) for name, each in rates.items()}
    for name, each in rates.items():
        spread = f"({min(each):,.0f}-{max(each):,.0f})"
        print(f"{name:26} {median(each):8,.0f} a second {spread:18} we are {ratios[name]:.2f}x")
    size = max(cache.memory_usage(key) or 0 for key in keys[::100])
    print(f"A full inbox takes {size:,} bytes.")
    print(f"The worker held {mb_at_a_tenth:.0f} MB at a tenth of the followers, and {mb:.0f} MB.")
    return size <= LARGEST_INBOX_BYTES and all(ratios[name] >= x for name, x in TARGETS.items())


def _fill_inboxes(cache: redis.Redis, author_id: int) -> list[str]:
    size = settings.SOCIALGRAPH_INBOX_SIZE
    store_posts([Post(author_id=author_id, text="Old")])
    first, *others = map(Inbox, Followers(author_id).everyone().values())
    first.read(Window(1))
    for (id,) in sql.rows(f"SELECT nextval({SEQUENCE}) FROM generate_series(1, %s)", [size]):
        push(id, [first.reader_id])
    [filled] = map(os.fsdecode, cache.keys(f"*:{first.key}"))
    keys = [filled.replace(first.key, each.key) for each in others]
    for key in keys:
        cache.copy(filled, key)
    return [filled, *keys]


def _through_celery(workers: list[Part], author_id: int, posts: int) -> float:
    """The seconds that a post takes."""
    with site.paused(workers):
        for _ in range(posts):
            publish(author_id=author_id, text="New")
        started = time.perf_counter()
    while Outbox.objects.filter(queue=Queue.FANOUT).exists():
        time.sleep(0.02)
    return (time.perf_counter() - started) / posts


def _as_sorted_sets(cache: redis.Redis, keys: list[str]) -> list[str]:
    """The usual form of an inbox, under the names that valkey-benchmark makes up."""
    names = [f"copy:{n:012}" for n in range(len(keys))]
    cache.unlink("sorted")
    cache.zadd("sorted", {str(int(id)): -int(id) for id in cache.lrange(keys[0], 0, -1)})
    for name in names:
        cache.copy("sorted", name, replace=True)
    return names


def _call_for_each(cache: redis.Redis, keys: list[str]) -> float:
    """ZADD alone, with no trimming."""
    started = time.perf_counter()
    for key in keys:
        cache.zadd(key, {str(NEW_ID): -NEW_ID})
    return len(keys) / (time.perf_counter() - started)


def _floor(calls: int, verb: str, *arguments: str) -> float:
    """One command for each inbox, with no check and no trimming."""
    url, server = urlsplit(os.environ["CACHE_URL"]), programs.valkey_server()
    command = [
        str(server.with_name(server.name.replace("server", "benchmark"))),
        *("-h", url.hostname or "", "-p", str(url.port), "-a", url.password or "", "--csv"),
        *("-c", "1", "-P", "1000", "-r", str(FOLLOWERS), "-n", str(calls)),
        *(verb, "copy:__rand_int__", *arguments),
    ]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(output.splitlines()[-1].split(",")[1].strip('"'))
