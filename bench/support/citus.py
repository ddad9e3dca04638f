"""A Citus coordinator and its workers on loopback. It imports no Django."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from bench.support.parts import Part
from socialgraph.embedded import postgres
from socialgraph.embedded.home import Home

WORKERS = 2
SETTINGS = {"shared_preload_libraries": "citus", "citus.node_conninfo": "sslmode=disable"}

# The benchmark's own, if it has any.
workers: list[Part] = []


@contextmanager
def started(home: Home, binaries: Path, count: int = WORKERS) -> Iterator[list[Part]]:
    """The coordinator first. `binaries` is the folder of a PostgreSQL that has Citus."""
    os.environ["PGPASSWORD"] = password = home.secret("postgres")  # For each other.
    with ExitStack() as stack:
        nodes = []
        for number in range(1 + count):
            (own := Home(home.folder(f"node{number}"))).folder("secrets")
            own.write("secrets/postgres", password)
            serve = partial(postgres.serving_from, binaries, own, settings=SETTINGS)
            nodes.append(stack.enter_context(Part(serve)))
        yield nodes
