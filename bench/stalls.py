"""One reader's home, alone and beside clients that could each hold a thread."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from random import Random

from bench.support import parts, site
from bench.support.client import HOST
from bench.support.load import Request, Round, drive
from socialgraph.operations.seeding.synthetic import add_posts
from socialgraph.portability.edges.loader import NamedEdge, load_edges

SECONDS = 20
BODIES, UNFOLLOWERS, AUTHORS = 100, 16, 200
TARGET_P99_MS = 250


def run(scale: float) -> bool:
    names = ["reader", *(f"client{n}" for n in range(UNFOLLOWERS))]
    load_edges(NamedEdge(name, f"author{n}") for name in names for n in range(AUTHORS))
    add_posts(5_000, Random(1))
    reader, *others = (site.token_of(name)[1] for name in names)
    author_ids = [site.token_of(f"author{n}")[0] for n in range(AUTHORS)]
    unfollows = cycle(
        [Request("POST", f"accounts/{id}/{verb}", token) for verb in ("unfollow", "follow")]
        for id in author_ids
        for token in others
    )
    rounds: dict[str, Round] = {}
    with site.web_server(SOCIALGRAPH_RATE_LIMITS="on", SOCIALGRAPH_ACCOUNT_RATE=str(10**9)) as port:

        def read() -> Round:
            home = cycle([[Request("GET", "timelines/home", reader)]])
            return drive(port, home, SECONDS * scale, connections=1)

        rounds["alone"] = read()
        with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
            for _ in range(BODIES):
                stack.enter_context(_endless_upload(port, others[0]))
            rounds[f"beside {BODIES} bodies that never finish"] = read()
            with parts.paused(parts.services["CACHE_URL"].pids):
                writing = pool.submit(drive, port, unfollows, SECONDS * scale, UNFOLLOWERS)
                rounds[f"and with the cache paused while {UNFOLLOWERS} clients unfollow"] = read()
                written = writing.result()
    for name, each in rounds.items():
        print(f"home, {name}: p50 {each.p50:.1f} ms, p99 {each.p99:.1f} ms", end=", ")
        print(f"slowest {max(each.ms):.0f} ms, {each.errors} errors in {len(each.ms):,}")
    print(f"their writes: p50 {written.p50:.0f} ms, {written.errors} errors in {len(written.ms):,}")
    return not written.errors and all(
        each.p99 < TARGET_P99_MS and not each.errors for each in rounds.values()
    )


def _endless_upload(port: int, token: str) -> socket.socket:
    line = socket.create_connection(("127.0.0.1", port))
    line.sendall(
        f"POST /api/v2/media HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 1000000\r\n\r\n"
        "--x\r\n".encode()
    )
    return line
