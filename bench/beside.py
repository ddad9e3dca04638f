"""An ordinary reader beside an import among existing accounts, and beside a stream of posts."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event

from accounts.models import User
from bench.support import memory, ordinary, site
from bench.support.load import Round
from bench.support.reader import Reader

ACCOUNTS, EDGES = 30_000, 300_000
POSTS_A_SECOND, POSTERS, SPELLS, SPELL_SECONDS, MOST_TIMES_QUIET = 50, 4, 6, 5, 1.3


def run(scale: float) -> bool:
    crowd = ordinary.fill(ACCOUNTS)
    with site.web_server() as port, site.workers():
        site.wait_for_empty_outbox()
        strangers = [Reader(port, each) for each in User.objects.filter(pk__in=crowd[-POSTERS:])]
        results = [_beside_posts(port, strangers), _beside_import(port, strangers[0], crowd, scale)]
        site.wait_for_empty_outbox()
    return all(results) and site.is_reconciled()


def _beside_posts(port: int, posters: list[Reader]) -> bool:
    """Quiet spells and busy ones take turns."""
    reader = Reader(port, User.objects.get(username=ordinary.NAME))
    quiet, busy, posts = [], [], 0
    for _ in range(SPELLS):
        site.wait_for_empty_outbox()
        quiet += _homes(reader)
        with _repeating(posters, ["statuses?status=Hello"], POSTS_A_SECOND) as written:
            busy += _homes(reader)
        posts += len(written.ms)
    times, rate = median(busy) / median(quiet), posts / (SPELLS * SPELL_SECONDS)
    print(f"Warm home: {median(quiet):.1f} ms when quiet, and {median(busy):.1f} ms ", end="")
    print(f"under {rate:.0f} posts a second, which is {times:.2f} times")
    return times <= MOST_TIMES_QUIET and rate >= 0.95 * POSTS_A_SECOND


def _homes(reader: Reader) -> list[float]:
    deadline, ms = time.monotonic() + SPELL_SECONDS, []
    while time.monotonic() < deadline:
        started = time.perf_counter()
        reader.call("GET", "timelines/home")
        ms.append(1000 * (time.perf_counter() - started))
        time.sleep(ordinary.PAUSE_SECONDS)
    return ms


def _beside_import(port: int, writer: Reader, crowd: list[int], scale: float) -> bool:
    random, edges = Random(2), round(EDGES * scale)
    toggles = [f"accounts/{crowd[0]}/{verb}" for verb in ("follow", "unfollow")]
    with TemporaryDirectory() as folder:
        rows = (
            f"c{random.randrange(ACCOUNTS)} c{random.randrange(ACCOUNTS)}\n" for _ in range(edges)
        )
        (file := Path(folder, "edges")).write_text("".join(rows))
        with ordinary.reading(port) as read, _repeating([writer], toggles, 5) as written:
            seconds, _mb = memory.manage("import_edges", file, "--no-header", env={})
    print(f"{edges:,} edges among existing accounts took {seconds:.0f} s")
    print(f"A follow meanwhile: p99 {written.p99:.0f} ms, slowest {max(written.ms):.0f} ms")
    return ordinary.is_unhindered(read, "meanwhile")


@contextmanager
def _repeating(writers: list[Reader], paths: list[str], rate: float) -> Iterator[Round]:
    """They share out so many writes a second, until the block ends."""
    done, taken, began = Event(), Round(), time.monotonic()

    def write(number: int) -> None:
        for turn, path in zip(count(number, len(writers)), cycle(paths)):
            if done.wait(max(began + turn / rate - time.monotonic(), 0)):
                return
            started = time.perf_counter()
            writers[number].call("POST", path)
            taken.ms.append(1000 * (time.perf_counter() - started))

    with ThreadPoolExecutor(len(writers)) as pool:
        writing = [pool.submit(write, number) for number in range(len(writers))]
        try:
            yield taken
        finally:
            done.set()
    for each in writing:
        each.result()
