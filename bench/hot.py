"""What reads cost at 1,000 followers and at 1,000,000, and how long Redis is held at most."""

import os
from collections.abc import Iterator
from functools import partial

import redis
from django.test import Client as Browser

from accounts.models import User
from bench.support import site
from bench.support.client import Client
from bench.support.timing import median_ms
from follows.models import Follow
from socialgraph.portability.edges.loader import NamedEdge, load_edges

SMALL, LARGE = 1_000, 1_000_000
MOST_FOLLOWS = 10_000
VIEWER_FOLLOWS = (200, 2_000, MOST_FOLLOWS)
SETS = ("mutuals", "common_following", "followers_you_know", "new_to_you", "all_following")
LONGEST_MS = 5


def run(scale: float) -> bool:
    large = max(round(LARGE * scale), 2 * MOST_FOLLOWS)
    print(f"Loading {large:,} followers")
    load_edges(_edges(large))
    with site.web_server() as port:
        client = Client(port)
        return _compare_sizes(client, large) & _time_redis(client)


def _edges(large: int) -> Iterator[NamedEdge]:
    yield from (NamedEdge(f"n{n}", "large") for n in range(large))
    yield from (NamedEdge(f"n{n}", "small") for n in range(SMALL))
    # Each viewer knows 50 followers of the small account, and the same 50 of the large one.
    for follows in VIEWER_FOLLOWS:
        yield from (NamedEdge(f"viewer{follows}", f"n{n}") for n in range(0, SMALL, 20))
        yield from (NamedEdge(f"viewer{follows}", f"other{n}") for n in range(follows - 50))
    # The worst that Redis is asked: two full lists, and the most followers short of hot.
    for n in range(MOST_FOLLOWS - 1):
        yield from (NamedEdge("wide", f"other{n}"), NamedEdge(f"other{n}", "wide"))
    yield from (NamedEdge("large", f"n{n}") for n in range(MOST_FOLLOWS))


def _get(client: Client, path: str, token: str = "", cookie: str = "") -> None:
    answer = client.call("GET", path, token, cookie=cookie)
    assert answer.status == 200, (path, answer)
    assert answer.body != b"[]", path


def _compare_sizes(client: Client, large: int) -> bool:
    stars = User.objects.filter(username__in=["small", "large"])
    passed = True
    for follows in VIEWER_FOLLOWS:
        viewer_id, token = site.token_of(f"viewer{follows}")
        browser = Browser()
        browser.force_login(User.objects.get(pk=viewer_id))
        cookie = browser.cookies.output(header="", attrs=["none"]).strip()
        cases = {}
        for star in stars:
            name, api = star.username, f"accounts/{star.pk}"
            rows = Follow.objects.filter(followee=star).order_by("id")
            paths = {
                "count": api,
                "first page": f"{api}/followers",
                "last page": f"{api}/followers?max_id={rows[40].pk}",
                "followers you know": f"{api}/followers_you_know",
            }
            cases["profile page", name] = partial(_get, client, f"/@{name}", cookie=cookie)
            cases |= {
                (read, name): partial(_get, client, path, token) for read, path in paths.items()
            }
        ms = median_ms(cases, rounds=200)
        print(
            f"\nThe viewer follows {follows:,}. Median ms at {SMALL:,} and at {large:,} followers:"
        )
        for read in dict.fromkeys(read for read, _ in cases):
            small, big = ms[read, "small"], ms[read, "large"]
            print(f"  {read:20} {small:6.2f} {big:6.2f}  {big / small:.2f}x")
            passed &= big <= 2 * small
    return passed


def _time_redis(client: Client) -> bool:
    """By the server's own log of how long each command ran, from a cold cache on."""
    _, token = site.token_of(f"viewer{MOST_FOLLOWS}")
    cache = redis.Redis.from_url(os.environ["CACHE_URL"])
    cache.config_set("slowlog-log-slower-than", 100, "slowlog-max-len", 1_000_000)
    passed = True
    print(f"\nRedis commands, in ms, for a viewer who follows {MOST_FOLLOWS:,}:")
    for name in ("wide", "large"):
        id = User.objects.get(username=name).pk
        taken = [(0.0, b"")]
        for _ in range(10):
            cache.flushall()
            cache.slowlog_reset()
            for path in (f"accounts/{id}/{each}" for each in SETS * 2):
                assert client.call("GET", path, token).status == 200
            taken += [(e["duration"] / 1000, e["command"]) for e in cache.slowlog_get(1_000_000)]
        over, (longest, command) = sum(ms > LONGEST_MS for ms, _ in taken), max(taken)
        kind = command.split()[0].decode()
        print(f"  against @{name}: longest {longest:.2f} ({kind}), and {over} over {LONGEST_MS}")
        passed &= not over
    return passed
