"""The embedded servers that speak Redis's protocol. Eviction is set per instance."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import redis

from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, Process, running

Role = Literal["cache", "broker", "graph"]

MEMORY: dict[Role, list[str]] = {
    "cache": ["maxmemory 1gb", "maxmemory-policy allkeys-lru", "lazyfree-lazy-expire yes"],
    "broker": ["maxmemory-policy noeviction"],
    "graph": ["maxmemory-policy noeviction"],
}


@contextmanager
def serving(
    home: Home, port: int, *, role: Role, program: Path, config: Sequence[str] = ()
) -> Iterator[tuple[str, Process]]:
    """Run one instance, saving nothing: PostgreSQL holds the truth and the work still to do."""
    password = home.secret(role)
    lines = [
        f"bind {LOOPBACK}",
        f"port {port}",
        f"requirepass {password}",
        'save ""',
        "hz 2",  # Its housekeeping, which at the usual 10 is a fifth of an idle site's work.
        *MEMORY[role],
        *config,
    ]
    # A file keeps the password out of the process list.
    file = home.write(f"{role}.conf", "\n".join(lines) + "\n")
    url = f"redis://:{password}@{LOOPBACK}:{port}/0"
    log = home.folder("logs") / f"{role}.log"
    with running(f"The {role}", [program, file], log=log, cwd=home.path) as process:
        process.wait_until(lambda: _answers(url))
        yield url, process


def empty(url: str) -> None:
    """A server, or the whole cluster that it is part of. Over TLS, its certificate is checked."""
    url = re.sub("^valkey", "redis", url)
    with redis.Redis.from_url(url) as server:
        if not server.info("cluster").get("cluster_enabled"):
            server.flushdb()
            return
    with redis.RedisCluster.from_url(url) as cluster:
        cluster.flushdb()


def _answers(url: str) -> bool:
    try:
        with redis.Redis.from_url(url, socket_timeout=1) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
