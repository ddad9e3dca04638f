"""What a post costs at 5, 5,000 and 1,000,000 followers, with no worker running."""

from collections.abc import Iterator
from functools import partial

from bench.support import site
from bench.support.client import Client
from bench.support.timing import median_ms
from socialgraph.portability.edges.loader import NamedEdge, load_edges

SIZES = (5, 5_000, 1_000_000)
ROUNDS = 80
# Timings of the same work differ by less than this.
SAME = 1.25


def run(scale: float) -> bool:
    sizes = [*SIZES[:-1], max(round(SIZES[-1] * scale), 20_000)]
    print(f"Loading {sizes[-1]:,} followers")
    load_edges(_edges(sizes))
    tokens = {size: site.token_of(f"author{size}")[1] for size in sizes}
    _, reader = site.token_of("n3")
    with site.web_server() as port:
        client = Client(port)

        def post(size: int) -> str:
            return str(client.call("POST", "statuses?status=Hello", tokens[size]).json()["id"])

        def is_first_in_home(id: str) -> bool:
            return bool(client.call("GET", "timelines/home", reader).json()[0]["id"] == id)

        shown = {size: sum(is_first_in_home(post(size)) for _ in range(20)) for size in sizes}
        ms = median_ms({size: partial(post, size) for size in sizes}, ROUNDS)
    for size in sizes:
        print(
            f"{size:>9,} followers: {ms[size]:.1f} ms, on the next page {shown[size]} times of 20"
        )
    return set(shown.values()) == {20} and max(ms.values()) <= SAME * min(ms.values())


def _edges(sizes: list[int]) -> Iterator[NamedEdge]:
    for size in sizes:
        yield from (NamedEdge(f"n{n}", f"author{size}") for n in range(size))
