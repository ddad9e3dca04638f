"""What open streams cost, and how soon a post reaches those who listen."""

import re
import resource
import selectors
import socket
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from bench.support import site
from bench.support.client import HOST, Client
from bench.support.load import Request, drive
from bench.support.parts import Part
from socialgraph.portability.edges.loader import NamedEdge, load_edges

STREAMS, FOLLOWERS, HOT_FOLLOWERS = 5_000, 1_000, 12_000
POSTS, ROUNDS, ROUND_SECONDS = 10, 5, 6
MOST_MB, LEAST_RATE, SLOWEST_P99_MS, SLOWEST_LONE_MS = 150, 0.9, 1_000, 100
WEBSOCKET = (
    "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    f"Sec-WebSocket-Key: {b64encode(bytes(16)).decode()}\r\n"
)


def run(scale: float) -> bool:
    ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (ceiling, ceiling))
    count, followers = round(STREAMS * scale), round(FOLLOWERS * scale)
    others = (f"other{n}" for n in range(HOT_FOLLOWERS - followers))
    fans, busy = [f"fan{n}" for n in range(count)], [f"busy{n}" for n in range(50)]
    load_edges(
        [
            *(NamedEdge(name, "author") for name in fans[:followers]),
            *(NamedEdge(name, "hot") for name in [*fans[:followers], *others]),
            *(NamedEdge(one, other) for one in busy for other in busy if one != other),
            *(NamedEdge(name, busy[n % len(busy)]) for n, name in enumerate(fans[-500:])),
            NamedEdge(fans[0], "friend"),
        ]
    )
    tokens = [site.token_of(name)[1] for name in fans]
    scripts = cycle([_mixed(site.token_of(name)[1]) for name in busy])
    passed = []
    with site.workers():
        site.wait_for_empty_outbox()
        for kind, upgrade in (("WebSockets", WEBSOCKET), ("event streams", "")):
            with site.web() as web:
                drive(web.port, scripts, ROUND_SECONDS)
                with _listening(web.port, tokens[:1], upgrade) as lines:
                    lone = median(_delays(web.port, "friend", lines, posts=5 * POSTS))
                print(f"\n{kind}\na lone listener: {lone:.0f} ms at the median")
                passed += [lone < SLOWEST_LONE_MS, _crowd(web, tokens, followers, upgrade)]
                passed.append(_rate_beside(web.port, scripts, tokens, upgrade))
    return all(passed)


def _mixed(token: str) -> list[Request]:
    """Of 50 calls, one is a post that ten listeners follow."""
    reads = [Request("GET", "timelines/home", token)] * 49
    return [Request("POST", "statuses?status=Hello", token), *reads]


def _crowd(web: Part, tokens: Sequence[str], followers: int, upgrade: str) -> bool:
    before, p99s = _resident_mb(web), []
    with _listening(web.port, tokens, upgrade) as lines:
        for author, reposts in (("author", False), ("hot", False), ("hot", True)):
            ms = _delays(web.port, author, lines[:followers], posts=POSTS, reposts=reposts)
            p99s.append(quantiles(ms, n=100)[-1])
            figures = f"p50 {median(ms):.0f} ms, p99 {p99s[-1]:.0f} ms, slowest {max(ms):.0f} ms"
            what = "a repost" if reposts else "a post"
            print(f"{what} to {followers:,} listening followers of {author}: {figures}")
        more = _resident_mb(web) - before
    print(f"{len(tokens):,} open: {more:.0f} MB more")
    return more < MOST_MB and max(p99s) < SLOWEST_P99_MS


def _rate_beside(
    port: int, scripts: Iterator[list[Request]], tokens: Sequence[str], upgrade: str
) -> bool:
    ratios = []
    for _ in range(ROUNDS):
        alone = drive(port, scripts, ROUND_SECONDS, connections=16)
        with _listening(port, tokens, upgrade):
            beside = drive(port, scripts, ROUND_SECONDS, connections=16)
        assert not alone.errors + beside.errors
        ratios.append(beside.rate / alone.rate)
        time.sleep(1)  # For the server to close them.
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(
        f"the API's rate beside them: {median(ratios):.2f} ({spread}) of {alone.rate:.0f} a second"
    )
    return median(ratios) > LEAST_RATE


@contextmanager
def _listening(port: int, tokens: Sequence[str], upgrade: str) -> Iterator[list[socket.socket]]:
    """Bare sockets, since a client library would take the cores from the server."""
    with ExitStack() as stack:
        lines: list[socket.socket] = []
        for start in range(0, len(tokens), 50):
            for token in tokens[start : start + 50]:
                lines.append(stack.enter_context(socket.create_connection(("127.0.0.1", port), 30)))
                head = f"GET /api/v1/streaming?stream=user HTTP/1.1\r\nHost: {HOST}\r\n{upgrade}"
                lines[-1].sendall(f"{head}Authorization: Bearer {token}\r\n\r\n".encode())
            for line in lines[start:]:
                assert re.match(rb"HTTP/1.1 (101|200)", answer := line.recv(4_096)), answer
        yield lines


def _delays(
    port: int, author: str, lines: list[socket.socket], *, posts: int, reposts: bool = False
) -> list[float]:
    """From sending each post until each line has it, in ms. The first finds the cache cold."""
    bearer, delays = {"Authorization": f"Bearer {site.token_of(author)[1]}"}, []
    with (
        selectors.DefaultSelector() as selector,
        closing(HTTPConnection("127.0.0.1", port)) as app,
    ):
        for number in range(posts):
            text = f"{author}-{number}-{reposts}"
            path = _repost_path(port, text) if reposts else f"/api/v1/statuses?status={text}"
            for line in lines:
                selector.register(line, selectors.EVENT_READ, bytearray())
            sent_at = time.perf_counter()
            app.request("POST", path, headers=bearer)
            while selector.get_map():
                if not (ready := selector.select(30)):
                    raise TimeoutError("A listener never had the post.")
                for key, _events in ready:
                    assert isinstance(key.fileobj, socket.socket)
                    if not (data := key.fileobj.recv(1 << 16)):
                        raise ConnectionError("A stream was closed.")
                    key.data.extend(data)
                    if text.encode() in key.data:
                        delays.append(1000 * (time.perf_counter() - sent_at))
                        selector.unregister(key.fileobj)
            app.getresponse().read()
            time.sleep(0.1)
    return delays


def _repost_path(port: int, text: str) -> str:
    """Of a post that is already liked and reposted, so that each reader's feed may have had it."""
    client, (_, stranger) = Client(port), site.token_of("stranger")
    id = client.call("POST", f"statuses?status={text}", stranger).json()["id"]
    for verb in ("favourite", "reblog"):
        client.call("POST", f"statuses/{id}/{verb}", stranger)
    return f"/api/v1/statuses/{id}/reblog"


def _resident_mb(web: Part) -> float:
    statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in web.pids)
    return sum(map(int, re.findall(r"VmRSS:\s*([0-9]+)", statuses))) / 1024
