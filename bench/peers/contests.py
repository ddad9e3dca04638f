"""Each piece of work, who else does it, and how many times their rate we aim at."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from bench.cast import STARS, Cast
from bench.load import Script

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


def contests(cast: Cast) -> Iterator[Contest]:
    def warm(work: str, scripts: list[Script], **targets: float) -> Contest:
        return Contest(work, targets, cycle(scripts), scripts)

    yield Contest("home, cold", {"orm": 1}, cycle(cast.homes()), is_cold=True)
    yield warm("relationship status", cast.statuses(), friendship=4, empty=0.4)
    yield warm("home", cast.homes(), orm=5, stream=8)
    for size in STARS:
        yield warm(f"followers, of {size:,}", cast.followers(size), orm=3, friendship=10)
    yield warm("common follows", cast.common_follows(), orm=3, friendship=10)
    yield Contest("follow and unfollow", {"friendship": 1.5}, cast.follows_and_unfollows())
