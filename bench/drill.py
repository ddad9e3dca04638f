"""Checking clients against the live site, while one part after another is harmed."""

import time
from itertools import cycle, islice

from bench import faults, site
from bench.checking import load

OPERATIONS, FAULTS = 100_000, 80
LONGEST_REFUSAL_SECONDS = 2


def run(scale: float) -> bool:
    cast, number = load.prepare(), round(FAULTS * scale)
    with site.web() as web, site.workers() as (*workers, beat):
        plan = faults.plan(web, workers, beat, account_ids=cast.shared)
        started = time.monotonic()
        with load.running(web.port, cast) as clients:
            for n, fault in enumerate(islice(cycle(plan), number), 1):
                clients.wait_for(OPERATIONS * scale * n / (number + 1), "writes", "reads")
                print(f"{time.monotonic() - started:4.0f} s  {fault.name}", flush=True)
                fault.happen()
            clients.wait_for(OPERATIONS * scale, "writes", "reads")
        slowest = clients.record.slowest_refusal
        print(f"\nfaults: {number}\nseconds to the slowest 503: {slowest:.2f}")
        return load.audit(web.port, cast, clients.record) and slowest < LONGEST_REFUSAL_SECONDS
