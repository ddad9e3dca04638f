"""Eight checking clients at work, and the comparison with their record once they have stopped."""

import multiprocessing
import os
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import connection

from accounts.counts.selectors import hot_account_ids
from accounts.profiles.services import update_profile
from bench.checking.checker import FAULTS, Cast, Checker, Record, ids_of
from bench.support import site
from bench.support.client import Client
from feeds.models import Post, Vote
from follows.models import Block, Follow, FollowRequest, Mute
from follows.relations.services import follow

CLIENTS, SHARED_ACCOUNTS = 8, 24
# Of 32 possible followers, few accounts have this many at once, and more do as the run goes on.
# The inbox is small, so that a feed is read below its floor too.
SETTINGS = {"SOCIALGRAPH_HOT_FOLLOWERS": "26", "SOCIALGRAPH_INBOX_SIZE": "60"}

_done = {name: multiprocessing.Value("q", 0) for name in ("writes", "reads")}
_enough = multiprocessing.Event()


def prepare() -> Cast:
    """Before the site starts, since it takes its settings from here."""
    os.environ |= SETTINGS
    names = [f"person{n}" for n in range(1 + CLIENTS + SHARED_ACCOUNTS)]
    tokens = dict(map(site.token_of, names))
    watcher, *others = tokens
    for id in others:
        follow(follower_id=watcher, followee_id=id)
    for id in others[::4]:
        update_profile(account_id=id, locked=True)
    named = dict(zip(tokens, names, strict=True))
    return Cast(tokens, named, others[CLIENTS:], set(others[::4]), others[:CLIENTS], watcher)


@dataclass
class Load:
    clients: list[Future[Record]]
    record: Record = field(default_factory=Record)
    """It is filled when the clients stop."""

    def wait_for(self, number: float, *kinds: str) -> None:
        while sum(_done[kind].value for kind in kinds) < number:
            for client in filter(Future.done, self.clients):
                client.result()  # It can only have failed.
            time.sleep(0.1)


@contextmanager
def running(port: int, cast: Cast) -> Iterator[Load]:
    connection.close()  # Before the fork.
    with ProcessPoolExecutor(CLIENTS, multiprocessing.get_context("fork")) as pool:
        load = Load([pool.submit(_check, number, port, cast) for number in range(CLIENTS)])
        try:
            yield load
        finally:
            _enough.set()
        for client in load.clients:
            load.record.add(client.result())


def audit(port: int, cast: Cast, record: Record) -> bool:
    """Compare SQL and every feed with the record, and print the outcome. Workers must run."""
    connection.close()  # PostgreSQL may have restarted.
    site.wait_for_empty_outbox()
    record.truth.following |= {(cast.watcher, id) for id in cast.tokens if id != cast.watcher}
    tally = record.tally
    tally["answered writes lost or doubled"] = _unlike_sql(record)
    tally["posts missing or repeated"] += sum(
        _unlike_home(Client(port), token, id, record) for id, token in cast.tokens.items()
    )
    tally["posts"], tally["accounts that turned hot"] = len(record.authors), len(hot_account_ids())
    tally["messages"], tally["votes"] = len(record.senders), len(record.voters)
    faults = (*FAULTS, "answered writes lost or doubled")
    for name in (*sorted(tally.keys() - faults), *faults):
        print(f"{name}: {tally[name]:,}")
    is_whole = all(tally[name] for name in ("messages", "votes", "posts that a stream brought"))
    return is_whole and site.is_reconciled() and not any(tally[name] for name in faults)


def _check(number: int, port: int, cast: Cast) -> Record:
    checker = Checker(number, port, cast)
    while not _enough.is_set():
        before = checker.tally.copy()
        checker.step()
        for kind, done in _done.items():
            with done.get_lock():
                done.value += checker.tally[kind] - before[kind]
    checker.stream.close()
    return checker.record


def _unlike_sql(record: Record) -> int:
    truth = record.truth
    tables = [
        (truth.following, Follow.objects.values_list("follower", "followee")),
        (truth.requested, FollowRequest.objects.values_list("follower", "followee")),
        (truth.blocking, Block.objects.values_list("account", "target")),
        (truth.muting, Mute.objects.values_list("account", "target")),
        (set((record.authors | record.senders).items()), Post.objects.values_list("pk", "author")),
        (set(record.voters.items()), Vote.objects.values_list("poll_id", "account")),
    ]
    return sum(len(expected ^ set(rows)) for expected, rows in tables)


def _unlike_home(client: Client, token: str, reader: int, record: Record) -> int:
    found, cursor = Counter[int](), ""
    while ids := ids_of(client.call("GET", f"timelines/home?limit=40{cursor}", token).json()):
        found.update(ids)
        cursor = f"&max_id={ids[-1]}"
    found.subtract(id for id, by in record.authors.items() if record.truth.is_in_home(by, reader))
    return sum(map(abs, found.values()))
