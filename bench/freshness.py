"""Eight checking clients against the live server: half with the workers stopped, half with them."""

from contextlib import ExitStack

from bench.checking import load
from bench.support import site

WRITES = 100_000


def run(scale: float) -> bool:
    cast, writes = load.prepare(), WRITES * scale
    with site.web_server() as port, ExitStack() as workers:
        with load.running(port, cast) as clients:
            clients.wait_for(writes / 2, "writes")
            workers.enter_context(site.workers())
            clients.wait_for(writes * 3 / 4, "writes")
            print("reconcile --check, beside the writes:")
            clean = site.is_reconciled()
            clients.wait_for(writes, "writes")
        return load.audit(port, cast, clients.record) and clean
