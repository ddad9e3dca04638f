"""Each piece of work, who else does it, and how many times their rate we aim at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from bench.support.cast import STARS, Cast
from bench.support.load import Script

ROUND_SECONDS = 2
# Views are stored every 10 s and follows copied every 2 s, so a short round gets no fair share.
LONG_ROUND_SECONDS = 10
FLOOR = "empty"
NAMES = {
    "friendship": "django-friendship",
    "stream": "django-activity-stream",
    "orm": "plain ORM",
    FLOOR: "empty DRF view",
}


@dataclass(frozen=True)
class Contest:
    work: str
    targets: Mapping[str, float]
    scripts: Iterator[Script]
    warm_up: Sequence[Script] = ()
    is_cold: bool = False
    """One request at a time, each on an empty cache."""
    round_seconds: float = ROUND_SECONDS


def contests(cast: Cast) -> Iterator[Contest]:
    def warm(work: str, scripts: list[Script], **targets: float) -> Contest:
        return Contest(work, targets, cycle(scripts), scripts)

    yield Contest("home, cold", {"orm": 1}, cycle(cast.homes()), is_cold=True)
    yield warm("relationship status", cast.statuses(), friendship=4, empty=0.4)
    yield replace(warm("home", cast.homes(), orm=5, stream=8), round_seconds=LONG_ROUND_SECONDS)
    for size in STARS:
        yield warm(f"followers, of {size:,}", cast.followers(size), orm=4, friendship=10)
    yield warm("common follows", cast.common_follows(), orm=4, friendship=10)
    writes = cast.follows_and_unfollows()
    yield Contest(
        "follow and unfollow", {"friendship": 1.5}, writes, round_seconds=LONG_ROUND_SECONDS
    )
