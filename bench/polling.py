"""Eight writers post as fast as they can, while a reader polls four lists by `min_id`."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlencode

from bench.support import site
from bench.support.client import Client
from bench.support.load import CONNECTIONS, Request, drive
from socialgraph.portability.edges.loader import NamedEdge, load_edges

POSTS = 20_000
# Every fourth post has a hashtag and a mention, and so is on every list.
TEXTS = ("Hello", "Hello", "Hello", "Hello #tag @reader")
SHARES = {"timelines/home": 1, "timelines/public": 1, "timelines/tag/tag": 4, "notifications": 4}
HOT_FOLLOWERS = 10_000
PAGE, PAUSE_SECONDS = 40, 0.05


def run(scale: float) -> bool:
    posts = round(POSTS * scale) // len(TEXTS) * len(TEXTS)
    writers = [f"writer{n}" for n in range(CONNECTIONS)]
    fans = (NamedEdge(f"fan{n}", name) for n in range(HOT_FOLLOWERS) for name in writers[:2])
    load_edges([*fans, *(NamedEdge("reader", name) for name in writers)])
    tokens, (_, reader) = [site.token_of(name)[1] for name in writers], site.token_of("reader")
    scripts = (
        [Request("POST", f"statuses?{urlencode({'status': text})}", token) for text in TEXTS]
        for token in (tokens[n % len(tokens)] for n in range(posts // len(TEXTS)))
    )
    has_ended = Event()
    with site.web_server() as port, site.workers(), ThreadPoolExecutor(len(SHARES)) as pool:
        site.wait_for_empty_outbox()
        polls = {path: pool.submit(_poll, port, path, reader, has_ended) for path in SHARES}
        try:
            written = drive(port, scripts, float("inf"))
        finally:
            has_ended.set()
        missed = {path: posts // SHARES[path] - poll.result() for path, poll in polls.items()}
    print(f"{posts:,} posts, {written.rate:.0f} a second, p99 {written.p99:.0f} ms")
    print(f"errors: {written.errors}")
    for path, count in missed.items():
        print(f"missed in {path}: {count} of {posts // SHARES[path]:,}")
    return not (written.errors or any(missed.values()))


def _poll(port: int, path: str, token: str, has_ended: Event) -> int:
    """How many posts it was shown, until the writers had ended and the list was empty."""
    client, seen, newest_id = Client(port), 0, 0
    while True:
        is_last = has_ended.is_set()
        page = client.call("GET", f"{path}?limit={PAGE}&min_id={newest_id}", token).json()
        seen, newest_id = seen + len(page), int(page[0]["id"]) if page else newest_id
        if is_last and not page:
            return seen
        if len(page) < PAGE:
            time.sleep(PAUSE_SECONDS)
