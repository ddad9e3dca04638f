"""Eight checking clients against the live server: half with the workers stopped, half with them."""

import multiprocessing
import os
import time
from collections import Counter
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.sharedctypes import Synchronized

from django.db import connection

from accounts.counts.selectors import hot_account_ids
from accounts.profiles.services import update_profile
from bench import site
from bench.checker import Cast, Checker

CLIENTS = 8
WRITES = 100_000
SHARED_ACCOUNTS = 24

_written: "Synchronized[int]" = multiprocessing.Value("q", 0)


def run(scale: float) -> bool:
    # Of 31 possible followers: few reach it at once, and more do as the run goes on.
    os.environ["SOCIALGRAPH_HOT_FOLLOWERS"] = "25"
    tokens = dict(site.token_of(f"person{n}") for n in range(CLIENTS + SHARED_ACCOUNTS))
    cast = Cast(tokens, locked=set(list(tokens)[::4]), private=list(tokens)[:CLIENTS])
    for id in cast.locked:
        update_profile(account_id=id, locked=True)
    each = max(round(WRITES * scale / CLIENTS), 1)
    connection.close()  # Before the fork.

    fork = multiprocessing.get_context("fork")
    with site.web_server() as port, ProcessPoolExecutor(CLIENTS, fork) as pool:
        started = time.monotonic()
        clients = [pool.submit(_check, number, port, cast, each) for number in range(CLIENTS)]
        _wait_for(clients, writes=CLIENTS * each // 2)
        print(f"Starting the workers after {_written.value:,} writes")
        with site.workers():
            _wait_for(clients, writes=CLIENTS * each * 3 // 4)
            print("reconcile --check, beside the writes:")
            clean = site.is_reconciled()
            print(f"It ended after {_written.value:,} writes")
            tally = sum((client.result() for client in clients), Counter[str]())
            seconds = time.monotonic() - started
            site.wait_for_empty_outbox()
    print("reconcile --check, at the end:")
    clean &= site.is_reconciled()

    for name in ("writes", "repeats and refusals", "reads", "stale reads", "server errors"):
        print(f"{name}: {tally[name]:,}")
    hot = len(hot_account_ids())
    print(f"accounts that turned hot: {hot} of {len(tokens)}")
    print(f"seconds: {seconds:.0f}")
    return clean and not (tally["stale reads"] or tally["server errors"])


def _check(number: int, port: int, cast: Cast, writes: int) -> Counter[str]:
    def count() -> None:
        with _written.get_lock():
            _written.value += 1

    return Checker(number, port, cast).run(writes, count)


def _wait_for(clients: list[Future[Counter[str]]], *, writes: int) -> None:
    while _written.value < writes and not all(client.done() for client in clients):
        time.sleep(0.1)
