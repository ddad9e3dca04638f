"""An even site, and a reader of it who goes on reading whatever else happens."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from threading import Event, Thread

from accounts.models import User
from bench.support.load import Round
from bench.support.reader import Reader
from core.db import sql
from feeds.models import Post
from socialgraph.portability.edges.loader import NamedEdge, load_edges
from socialgraph.portability.post_loader import store_posts

NAME, FOLLOWS, POSTS, FOLLOWS_EACH = "ordinary", 200, 20_000, 3
PAUSE_SECONDS = 0.05
MOST_MS = 250


def fill(accounts: int) -> list[int]:
    """A crowd, `c0` and so on, with a few follows each and some posts. Gives their ids."""
    random, names = Random(1), [f"c{n}" for n in range(accounts)]
    edges = [NamedEdge(name, random.choice(names)) for name in names for _ in range(FOLLOWS_EACH)]
    load_edges([*edges, *(NamedEdge(NAME, name) for name in names[:FOLLOWS])])
    ids = dict(User.objects.values_list("username", "pk"))
    crowd = [ids[name] for name in names]
    authors = crowd[: POSTS // 2]
    store_posts(Post(author_id=random.choice(authors), text=f"Post {n}") for n in range(POSTS))
    sql.execute("VACUUM ANALYZE")
    return crowd


@contextmanager
def reading(port: int) -> Iterator[Round]:
    """Home, as a page and through the API, and the health check, until the block ends."""
    reader, taken, done = Reader(port, User.objects.get(username=NAME)), Round(), Event()
    reader.open("/")

    def read() -> None:
        while not done.is_set():
            for path in ("/", "/api/v1/timelines/home", "/healthz"):
                started = time.perf_counter()
                try:
                    reader.call("GET", path) if "api" in path else reader.open(path)
                except (AssertionError, OSError):
                    taken.errors += 1
                taken.ms.append(1000 * (time.perf_counter() - started))
                done.wait(PAUSE_SECONDS)

    (thread := Thread(target=read)).start()
    try:
        yield taken
    finally:
        done.set()
        thread.join()


def is_unhindered(taken: Round, during: str) -> bool:
    print(
        f"An ordinary reader, {during}: p99 {taken.p99:.0f} ms, slowest {max(taken.ms):.0f} ms, "
        f"{taken.errors} of {len(taken.ms):,} failed"
    )
    return taken.p99 < MOST_MS and not taken.errors
