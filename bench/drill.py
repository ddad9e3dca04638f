"""Checking clients against the live site, while one part after another is harmed."""

import time
from itertools import cycle, islice

from bench.checking import load
from bench.support import faults, site

OPERATIONS, FAULTS, FEWEST_FAULTS = 100_000, 80, 8
LONGEST_REFUSAL_SECONDS = 2


def run(scale: float) -> bool:
    cast, number = load.prepare(), max(round(FAULTS * scale), FEWEST_FAULTS)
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
        # With no 503 at all, the faults have missed the site.
        return load.audit(web.port, cast, clients.record) and 0 < slowest < LONGEST_REFUSAL_SECONDS
