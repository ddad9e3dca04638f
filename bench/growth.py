"""What ten times the follows does to importing, to memory and to each request."""

import os
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from bench.peers import POSTS
from bench.peers.contests import Contest, contests
from bench.support import site
from bench.support.cast import Cast
from bench.support.load import drive, drive_cold
from bench.support.memory import manage
from core.db import sql
from socialgraph.operations.seeding.synthetic import power_law_edges

SMALL, TIMES, FOLLOWS_EACH = 1_000_000, 10, 20
ROUNDS, ROUND_SECONDS = 5, 1
MOST_TIMES_COPY, MOST_GROWTH = 3, 1.3


class Site(NamedTuple):
    env: dict[str, str]
    contests: list[Contest]
    import_seconds: float
    mb: dict[str, float]


def run(scale: float) -> bool:
    settings.GRAPH_URL = ""
    files = [_edge_list(SMALL), _edge_list(round(SMALL * max(TIMES * scale, 2)))]
    copy_seconds = _bare_copy(files[0])
    small, large = (_load(number, file) for number, file in enumerate(files))
    times_copy = small.import_seconds / copy_seconds
    print(f"A bare COPY of the first took {copy_seconds:.1f} s: importing is {times_copy:.2f}x")
    growth = [large.mb[work] / small.mb[work] for work in small.mb]

    print(f"\n{'p50 in ms':24} small   large")
    with ExitStack() as stack:
        ports = [stack.enter_context(site.web_server(**each.env)) for each in (small, large)]
        for pair in zip(small.contests, large.contests, strict=True):
            one, other = _p50s(dict(zip(ports, pair, strict=True)))
            print(f"{pair[0].work:24} {one:5.2f}   {other:5.2f}  {other / one:.2f}x", flush=True)
            growth.append(other / one)
    return times_copy <= MOST_TIMES_COPY and max(growth) <= MOST_GROWTH


def _edge_list(follows: int) -> Path:
    names = list(map(str, range(follows // FOLLOWS_EACH)))
    file: Path = settings.SOCIALGRAPH_HOME.path / f"{follows}.txt"
    with file.open("w") as lines:
        edges = power_law_edges(names, follows, Random(1))
        lines.writelines(f"{one}\t{other}\n" for one, other, _ in edges if one != other)
    return file


def _bare_copy(file: Path) -> float:
    sql.execute("CREATE TABLE bare (LIKE follow INCLUDING ALL)")
    sql.execute("ALTER TABLE bare ALTER created_at SET DEFAULT now()")
    started = time.monotonic()
    with (
        connection.cursor() as cursor,
        cursor.copy("COPY bare (follower_id, followee_id) FROM STDIN") as sink,
    ):
        sink.write(file.read_bytes())
    seconds = time.monotonic() - started
    sql.execute("DROP TABLE bare")
    return seconds


def _load(number: int, file: Path) -> Site:
    """Into a database and a cache of its own, on the same servers."""
    sql.execute(f"CREATE DATABASE site{number}")
    connection.close()
    connection.settings_dict["NAME"] = f"site{number}"
    call_command("migrate", verbosity=0)
    paths = {"DATABASE_URL": f"site{number}", "CACHE_URL": str(number)}
    env = {name: urlsplit(os.environ[name])._replace(path=p).geturl() for name, p in paths.items()}
    env["GRAPH_URL"] = "off"

    seconds, import_mb = manage("import_edges", file, env=env)
    checked_in, reconcile_mb = manage("reconcile", "--check", env=env)
    [(size,)] = sql.rows("SELECT pg_total_relation_size('follow')")
    print(
        f"{int(file.stem):,} follows, {size / int(file.stem):.0f} bytes each: "
        f"import {seconds:.1f} s, {import_mb:.0f} MB; "
        f"reconcile {checked_in:.0f} s, {reconcile_mb:.0f} MB",
        flush=True,
    )
    call_command("seed", posts=POSTS)
    cast = Cast.join()
    sql.execute("CHECKPOINT")
    return Site(env, list(contests(cast)), seconds, {"import": import_mb, "check": reconcile_mb})


def _p50s(by_port: dict[int, Contest]) -> list[float]:
    for port, contest in by_port.items():
        drive(port, iter(contest.warm_up), float("inf"))
    taken: dict[int, list[float]] = {port: [] for port in by_port}
    for _ in range(ROUNDS):
        for port, contest in by_port.items():
            arguments = port, contest.scripts, ROUND_SECONDS
            result = drive_cold(*arguments) if contest.is_cold else drive(*arguments, connections=1)
            assert not result.errors
            taken[port].append(result.p50)
    return list(map(median, taken.values()))
