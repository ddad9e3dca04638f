"""70% home, 15% profile and status, 8% lists, 5% follows and 2% posts."""

from collections.abc import Iterator
from itertools import count, cycle
from random import Random

from accounts.auth.tokens import issue_token
from bench.peers.rounds import LONGEST_WAIT_SECONDS, longest_wait
from bench.support import site
from bench.support.cast import STARS, Cast
from bench.support.load import Request, Script, drive
from bench.support.memory import peak_mb

SECONDS, AUTHORS = 300, 500
LARGEST_MB = 150


def hold(cast: Cast, port: int, scale: float) -> bool:
    taken = drive(port, _scripts(cast), SECONDS * scale)
    wait = longest_wait()
    print(
        f"\nMixed load for {taken.seconds:.0f} s: {taken.rate:,.0f} requests/s, "
        f"p50 {taken.p50:.0f} ms, p99 {taken.p99:.0f} ms, {taken.errors} errors. "
        f"The oldest job had waited {wait:.1f} s."
    )
    mb = peak_mb(f"--port={port}")
    print(f"The largest web process has held {mb:.0f} MB at most.")
    site.wait_for_empty_outbox()
    return not taken.errors and mb <= LARGEST_MB and wait < LONGEST_WAIT_SECONDS


def _scripts(cast: Cast) -> Iterator[Script]:
    random = Random(4)
    profiles = [cast.get(id, f"accounts/{random.choice(cast.crowd)}") for id in cast.readers]
    lists = [*(each for size in STARS for each in cast.followers(size)), *cast.common_follows()]
    posts: list[Script] = [
        [Request("POST", "statuses?status=Hello", issue_token(account_id=id))]
        for id in random.sample(cast.crowd, AUTHORS)
    ]
    # A follow's script has two requests.
    shares = [(70, cast.homes()), (15, profiles + cast.statuses()), (8, lists), (2, posts)]
    sources = {cycle(random.sample(each, len(each))): share for share, each in shares}
    kinds = [*sources, cast.follows_and_unfollows()]
    return (next(kind) for _ in count() for kind in random.choices(kinds, [*sources.values(), 2.5]))
