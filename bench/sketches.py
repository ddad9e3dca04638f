"""How far the two HyperLogLog figures are from the exact ones, at 1,000,000."""

import os
from collections.abc import Iterator

import redis

from accounts.models import User
from bench.support import site
from bench.support.client import Client
from feeds.models import FollowerSketch
from feeds.posts.selectors.visibility import visible_post
from feeds.posts.services.publishing import publish
from feeds.posts.view_counts import record_views
from socialgraph.portability.edges.loader import NamedEdge, load_edges

SIZE = 1_000_000
LARGEST_ERROR, LARGEST_BYTES = 0.02, 12_500


def run(scale: float) -> bool:
    size = max(round(SIZE * scale), 1_000)
    print(f"Loading {size:,} followers")
    load_edges(_edges(size))
    (one_id, token), (other_id, _) = site.token_of("one"), site.token_of("other")
    with site.workers():
        site.wait_for_empty_outbox()
    post = visible_post(None, publish(author_id=one_id, text="Hello"))
    viewers = User.objects.filter(username__startswith="n").values_list("pk", flat=True)
    for viewer_id in viewers.iterator():
        record_views(viewer_id, [post])

    with site.web_server() as port:
        audience = Client(port).call("GET", f"audience?id[]={one_id}&id[]={other_id}", token).json()
        insights = Client(port).call("GET", "insights", token).json()
    cache = redis.Redis.from_url(os.environ["CACHE_URL"])
    results = {
        "audience": (
            audience["count"],
            max(len(s.registers) for s in FollowerSketch.objects.all()),
        ),
        "viewers": (insights["viewers_this_week"], len(cache.get(*cache.keys("*viewers:*")) or "")),
    }
    for name, (estimate, length) in results.items():
        print(f"{name}: {estimate:,} for {size:,} ({estimate / size - 1:+.2%}), {length:,} bytes")
    return all(
        abs(estimate / size - 1) <= LARGEST_ERROR and length <= LARGEST_BYTES
        for estimate, length in results.values()
    )


def _edges(size: int) -> Iterator[NamedEdge]:
    """A fifth of them follow both."""
    yield from (NamedEdge(f"n{n}", "one") for n in range(size * 3 // 5))
    yield from (NamedEdge(f"n{n}", "other") for n in range(size * 2 // 5, size))
