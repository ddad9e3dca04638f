"""All the servers of one home, started and stopped together."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial

from socialgraph.embedded import StartError, postgres, programs, valkey
from socialgraph.embedded.home import Home
from socialgraph.embedded.processes import LOOPBACK, Process, free_port
from socialgraph.embedded.urls import normalized

# Each service's setting, and the home's secret that is the embedded one's password.
SECRETS = {
    "DATABASE_URL": "postgres",
    "CACHE_URL": "cache",
    "BROKER_URL": "broker",
    "GRAPH_URL": "graph",
}

Starter = Callable[[int], AbstractContextManager[tuple[str, Process | None]]]
"""Runs a server on a port, and yields its URL and its process."""


@dataclass(frozen=True)
class Services:
    urls: dict[str, str]
    processes: list[Process]


def own_urls(home: Home, environment: Mapping[str, str]) -> dict[str, str]:
    """The operator's own services. One that was named once stays, even if it is not named again."""
    stored = home.read_env()
    remembered = {
        name: url
        for name, secret in SECRETS.items()
        if "://" in (url := stored.get(name, "")) and f":{home.secret(secret)}@" not in url
    }
    named = {name: environment[name] for name in SECRETS if environment.get(name)}
    return {name: normalized(name, url) for name, url in (remembered | named).items()}


def starters(home: Home, *, durable: bool = True, refresh: bool = False) -> dict[str, Starter]:
    program = cache(partial(programs.valkey_server, refresh=refresh))
    return {
        "DATABASE_URL": lambda port: postgres.serving(home, port, durable=durable, refresh=refresh),
        "CACHE_URL": lambda port: valkey.serving(home, port, role="cache", program=program()),
        "BROKER_URL": lambda port: valkey.serving(home, port, role="broker", program=program()),
        "GRAPH_URL": lambda port: _graph_database(home, port),
    }


@contextmanager
def started(
    home: Home, own: Mapping[str, str] | None = None, *, durable: bool = True, refresh: bool = False
) -> Iterator[Services]:
    """Start each server that `own` has no URL for, and write all the URLs to the home's `env`.

    `own` is by default the operator's. With `refresh`, the newest build of each is fetched first.
    """
    own = own_urls(home, os.environ) if own is None else own
    with home.lock(), ExitStack() as stack:
        services = Services({}, [])
        last_time = home.read_env()
        for name, serve in starters(home, durable=durable, refresh=refresh).items():
            if not (url := own.get(name)):
                last_port = re.search(rf"@{LOOPBACK}:(\d+)/", last_time.get(name, ""))
                port = free_port(int(last_port[1]) if last_port else 0)
                url, process = stack.enter_context(serve(port))
                services.processes.extend([process] if process else [])
            services.urls[name] = url
        home.update_env(services.urls)
        yield services


@contextmanager
def _graph_database(home: Home, port: int) -> Iterator[tuple[str, Process | None]]:
    """It is optional, so where it is not installed or does not start, the site runs without."""
    with ExitStack() as stack:
        served: tuple[str, Process | None] = ("off", None)
        if found := programs.falkordb():
            program, module = found[0], f'loadmodule "{found[1]}" OMP_THREAD_COUNT 1'
            try:
                served = stack.enter_context(
                    valkey.serving(home, port, role="graph", program=program, config=[module])
                )
            except (StartError, OSError) as error:
                print(f"{error}\nSQL will answer in place of the graph database.", file=sys.stderr)
        yield served
