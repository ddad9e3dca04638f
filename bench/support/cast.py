"""The accounts that the timed requests come from and ask about, on top of a graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, cycle
from random import Random
from typing import Self

from accounts.auth.tokens import issue_token
from accounts.models import User
from bench.support.load import Request, Script
from follows.index.sets import Following
from socialgraph.portability.edges.loader import NamedEdge, load_edges

READERS, READERS_FOLLOW = 1_000, 200
# They choose from a pool of four times as many, so any two have about 500 in common.
WIDE, WIDE_FOLLOW = 50, 2_000
STARS = (2_000, 40_000)
VERBS = ("follow", "unfollow")


@dataclass(frozen=True)
class Cast:
    crowd: list[int]
    readers: list[int]
    wide: list[int]
    stars: dict[int, int]
    """By how many followers each has."""
    tokens: dict[int, str]

    @classmethod
    def join(cls) -> Self:
        """Add them to the accounts there are."""
        crowd = dict(User.objects.order_by("pk").values_list("username", "pk"))
        load_edges(_edges(list(crowd), Random(1)))
        added = User.objects.filter(username__startswith="cast_").order_by("pk")
        ids = dict(added.values_list("username", "pk"))
        readers = [ids[f"cast_reader{n}"] for n in range(READERS)]
        wide = [ids[f"cast_wide{n}"] for n in range(WIDE)]
        stars = {size: ids[f"cast_star{size}"] for size in STARS}
        tokens = {id: issue_token(account_id=id) for id in chain(readers, wide)}
        return cls(list(crowd.values()), readers, wide, stars, tokens)

    def get(self, viewer_id: int, path: str) -> Script:
        return [Request("GET", path, self.tokens[viewer_id])]

    def statuses(self) -> list[Script]:
        """Half are of an account that the reader follows."""
        random = Random(2)
        return [
            self.get(id, f"accounts/relationships?id[]={other}")
            for id in self.readers
            for other in (random.choice(_followed_by(id)), random.choice(self.crowd))
        ]

    def homes(self) -> list[Script]:
        return [self.get(id, "timelines/home") for id in self.readers]

    def followers(self, size: int) -> list[Script]:
        return [self.get(id, f"accounts/{self.stars[size]}/followers") for id in self.readers]

    def common_follows(self) -> list[Script]:
        return [
            self.get(id, f"accounts/{self.wide[(n + step) % WIDE]}/common_following")
            for step in range(1, READERS // WIDE + 1)
            for n, id in enumerate(self.wide)
        ]

    def follows_and_unfollows(self) -> Iterator[Script]:
        """Without end, and each of an account that the reader has not followed."""
        followed, random = {id: set(_followed_by(id)) for id in self.readers}, Random(3)
        return (
            [Request("POST", f"accounts/{other}/{verb}", self.tokens[id]) for verb in VERBS]
            for id in cycle(self.readers)
            if (other := random.choice(self.crowd)) not in followed[id]
        )


def _followed_by(account_id: int) -> list[int]:
    return sorted(Following(account_id).everyone().values())


def _edges(crowd: list[str], random: Random) -> Iterator[NamedEdge]:
    for n in range(READERS):
        yield from (NamedEdge(f"cast_reader{n}", x) for x in random.sample(crowd, READERS_FOLLOW))
    pool = random.sample(crowd, 4 * WIDE_FOLLOW)
    for n in range(WIDE):
        yield from (NamedEdge(f"cast_wide{n}", x) for x in random.sample(pool, WIDE_FOLLOW))
    for size in STARS:
        yield from (NamedEdge(x, f"cast_star{size}") for x in random.sample(crowd, size))
