"""Times each request that touches an extreme: at two sizes, with stale statistics and fresh."""

import os
from collections.abc import Callable
from contextlib import ExitStack

from bench.skew import rows
from bench.skew.shapes import SHAPES, Ask
from bench.support import ordinary, site
from bench.support.reader import Reader
from bench.support.timing import median_ms
from core.db import sql

CROWD, WARMING, ROUNDS = 100_000, 3, 7
MOST_GROWTH = 2


def run(scale: float) -> bool:
    """`SHAPES=name,name` in the environment picks some."""
    crowd = ordinary.fill(round(CROWD * scale))
    sql.execute("ALTER SYSTEM SET autovacuum = off")  # The server is the benchmark's own.
    sql.execute("SELECT pg_reload_conf()")
    chosen = [each for each in SHAPES if each.__name__ in os.environ.get("SHAPES", each.__name__)]
    asks = {
        shape.__name__: [list(shape(rows.Crowd(crowd, share))) for share in (0.1, 1)]
        for shape in chosen
    }
    rows.settle()
    passed = True
    with site.web_server() as port, site.workers(), ExitStack() as stack:
        site.wait_for_empty_outbox()
        read = stack.enter_context(ordinary.reading(port))
        for statistics in ("stale", "fresh"):
            print(f"\nWith {statistics} statistics, in ms: a tenth of the size, and the whole")
            for name, (small, large) in asks.items():
                print(name)
                for pair in zip(small, large, strict=True):
                    passed &= pair[0].is_final or _is_bounded(port, *pair)
            sql.execute("ANALYZE")
        print("\nOnce each")
        for small, large in asks.values():
            for pair in zip(small, large, strict=True):
                passed &= not pair[0].is_final or _is_bounded(port, *pair)
    return ordinary.is_unhindered(read, "throughout") and passed


def _is_bounded(port: int, small: Ask, large: Ask) -> bool:
    senders = {size: _sender(port, ask) for size, ask in enumerate((small, large))}
    try:
        rounds, warming = (1, 0) if large.is_final else (ROUNDS, WARMING)
        ms = median_ms(senders, rounds, warming=warming)
    except AssertionError as refusal:
        print(f"  {large.label:52} failed: {refusal}")
        return False
    growth = ms[1] / ms[0]
    faults = {
        "slow": max(ms.values()) > ordinary.MOST_MS,
        "grows": growth > MOST_GROWTH and not large.is_by_follows,
        "wrong": any(_lacks_what_it_should_show(port, ask) for ask in (small, large)),
    }
    found = [name for name, is_so in faults.items() if is_so]
    print(
        f"  {large.label:52} {ms[0]:6.1f} {ms[1]:6.1f} {growth:5.1f}x  {' '.join(found)}",
        flush=True,
    )
    return not found


def _sender(port: int, ask: Ask) -> Callable[[], object]:
    """Of a write and its undoing, each call sends the next."""
    reader, paths = Reader(port, ask.user), list(ask.paths)

    def send() -> None:
        paths.append(path := paths.pop(0))
        if path.startswith("/") and not path.startswith("/api/"):
            reader.open(path)
        else:
            reader.call(ask.method, path)

    return send


def _lacks_what_it_should_show(port: int, ask: Ask) -> bool:
    """A quick answer is worth nothing if it is empty."""
    return bool(ask.shows) and ask.shows.encode() not in Reader(port, ask.user).json(
        "GET", ask.paths[0]
    )
