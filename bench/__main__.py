"""What `bin/bench` runs: one benchmark, on services that live as long as it does."""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import django
from django.core.management import call_command

from bench.support import citus, cluster, parts
from socialgraph.embedded import StartError, services
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, exit_on_signals, running

BENCHMARKS = {
    "performance": "peers on FILE, fan_out and growth, one after another",
    "freshness": "clients write at once, and read each write from the other side",
    "hot": "reads at 1,000 and at 1,000,000 followers, and the slowest Redis command",
    "posting": "a post at 5, 5,000 and 1,000,000 followers, with no worker",
    "search": "searches among 100,000 and 1,000,000 posts; indexing a new post, and old ones",
    "filtering": "home with 50 filters and 50 followed hashtags, and catching up",
    "history": "a service key loads 100,000 past activities, and sends them again",
    "polling": "eight writers make 20,000 posts while readers poll by min_id",
    "streams": "memory and the API's rate beside 5,000 streams, and a post's way to 1,000",
    "live": "how soon an open page in Chromium changes, also after a crash",
    "stalls": "a reader's home beside endless bodies, and beside unfollows with the cache paused",
    "clips": "a reader's home while a worker converts a video",
    "uploads": "a web process's memory under eight large uploads or imports at once",
    "buckets": "follows a second of one account, with one counter row and with buckets",
    "ranking": "recall of suggestions on each FILE, beside simpler methods",
    "discovery": "suggestions and paths on FILE, cold, on each back end; lag and refill",
    "admin": "how long each of the admin's lists takes to open on FILE",
    "pages": "signed-in pages and buttons on FILE, beside the same through the API",
    "peers": "beside the Django peers on FILE, over HTTP, and a mixed load",
    "fan_out": "pushing to 9,000 full inboxes, beside a call for each and the floor",
    "growth": "import, memory and requests at 1,000,000 and 10,000,000 follows",
    "skew": "every page and route under the extremes of a real network, each at two sizes",
    "beside": "an ordinary reader beside a large import, and beside 50 posts a second",
    "rest": "the memory and processor time of `socialgraph serve`, idle and under a mixed load",
    "drill": "checking clients, while each part is killed, paused, flushed and restarted",
    "sketches": "the error of audience and distinct viewers at 1,000,000",
}
NEED_FILES = {"ranking", "discovery", "admin", "pages", "peers", "performance"}
PERFORMANCE = ("peers", "fan_out", "growth")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bin/bench",
        epilog="\n".join(f"{name:12} {purpose}" for name, purpose in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="an edge list")
    parser.add_argument("--scale", type=float, default=1, help="0.1 does a tenth of the work")
    parser.add_argument("--cluster", action="store_true", help="a Valkey Cluster as the cache")
    parser.add_argument(
        "--citus", type=Path, metavar="BIN", help="three nodes of the PostgreSQL in this folder"
    )
    options = parser.parse_args()
    if not 0 < options.scale <= 10:
        parser.error("--scale is above 0, and 10 at most")

    if bool(options.files) != (options.name in NEED_FILES):
        parser.error(f"{options.name} takes {'no' if options.files else 'a'} FILE")
    if missing := [file for file in options.files if not file.is_file()]:
        parser.error(f"{missing[0]} is not a file")
    exit_on_signals(status=130)
    if options.name == "performance":
        return max(_run_apart(name, options) for name in PERFORMANCE)
    if options.name == "rest":  # `serve` starts services of its own.
        return _verdict(import_module("bench.rest").run(options.scale))
    with tempfile.TemporaryDirectory(prefix="socialgraph-bench-") as folder, ExitStack() as stack:
        home = Home(Path(folder))
        for name, starter in services.starters(home).items():
            if name == "CACHE_URL" and options.cluster:
                cluster.nodes += stack.enter_context(cluster.started(home, replicas=True))
                parts.services[name] = cluster.nodes[0]
            elif name == "DATABASE_URL" and options.citus:
                nodes = stack.enter_context(citus.started(home, options.citus))
                parts.services[name], *citus.workers = nodes
            else:
                parts.services[name] = stack.enter_context(parts.Part(starter))
        os.environ |= {name: part.url for name, part in parts.services.items()} | {
            "SOCIALGRAPH_HOME": folder,
            "SOCIALGRAPH_RATE_LIMITS": "off",
            "DJANGO_SETTINGS_MODULE": "socialgraph.settings",
        }
        django.setup()
        call_command("migrate", verbosity=0)
        if citus.workers:
            call_command("distribute", *(f"{LOOPBACK}:{each.port}" for each in citus.workers))
        return _verdict(import_module(f"bench.{options.name}").run(options.scale, *options.files))


def _verdict(passed: bool) -> int:
    print("passed" if passed else "FAILED")
    return 0 if passed else 1


def _run_apart(name: str, options: argparse.Namespace) -> int:
    """In a process of its own, since Django is set up only once."""
    files = options.files if name in NEED_FILES else []
    flags = [f"--scale={options.scale}", *(["--cluster"] if options.cluster else [])]
    print(f"\n{name}: {BENCHMARKS[name]}", flush=True)
    with running(name, [sys.executable, "-m", "bench", name, *files, *flags]) as process:
        return process.popen.wait()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except StartError as error:
        sys.exit(str(error))
